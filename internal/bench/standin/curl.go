// Package standin plays curl and python3 on a machine that lacks them.
package standin

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// curl's own exit statuses.
const (
	curlBadUsage      = 2
	curlCannotConnect = 7
)

// Curl stands in for curl on a machine that has none, and returns its exit
// status. args leaves out the program's name. It knows one URL and the flags
// that scenarios use: -sS, -H, -d and --data-binary.
func Curl(args []string) int { return curl(args, os.Stdin, os.Stdout, os.Stderr) }

func curl(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	request, err := curlRequest(args, stdin)
	if err != nil {
		fmt.Fprintln(stderr, "curl:", err)
		return curlBadUsage
	}
	transport := &http.Transport{Proxy: curlProxy, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(stdout, response.Body)
	}
	if err != nil {
		fmt.Fprintln(stderr, "curl:", err)
		return curlCannotConnect
	}
	return 0
}

func curlRequest(args []string, stdin io.Reader) (*http.Request, error) {
	var addresses, data []string
	header := http.Header{}
	for i := 0; i < len(args); i++ {
		switch flag := args[i]; flag {
		case "-s", "-S", "-sS":
		case "-H", "-d", "--data-binary":
			if i++; i == len(args) {
				return nil, fmt.Errorf("%s needs a value", flag)
			}
			if flag == "-H" {
				name, value, _ := strings.Cut(args[i], ":")
				header.Add(name, strings.TrimSpace(value))
				continue
			}
			part, err := curlData(flag, args[i], stdin)
			if err != nil {
				return nil, err
			}
			data = append(data, part)
		default:
			if strings.HasPrefix(flag, "-") {
				return nil, fmt.Errorf("this stand-in does not know %s; install curl", flag)
			}
			addresses = append(addresses, flag)
		}
	}
	if len(addresses) != 1 {
		return nil, errors.New("exactly one URL is needed")
	}
	method := http.MethodGet
	if data != nil {
		method = http.MethodPost
		header.Set("Content-Type", cmp.Or(header.Get("Content-Type"), "application/x-www-form-urlencoded"))
	}
	request, err := http.NewRequest(method, addresses[0], strings.NewReader(strings.Join(data, "&")))
	if err != nil {
		return nil, err
	}
	request.Header = header
	return request, nil
}

// curlData reads @FILE, and @- from stdin. Only --data-binary keeps their line ends.
func curlData(flag, value string, stdin io.Reader) (string, error) {
	name, fromFile := strings.CutPrefix(value, "@")
	if !fromFile {
		return value, nil
	}
	var content []byte
	var err error
	if name == "-" {
		content, err = io.ReadAll(stdin)
	} else {
		content, err = os.ReadFile(name)
	}
	if flag == "-d" {
		return strings.NewReplacer("\r", "", "\n", "").Replace(string(content)), err
	}
	return string(content), err
}

// curlProxy uses the proxy for loopback too, as curl does and Go's default does not.
func curlProxy(request *http.Request) (*url.URL, error) {
	proxy := cmp.Or(os.Getenv(request.URL.Scheme+"_proxy"), os.Getenv("all_proxy"), os.Getenv("ALL_PROXY"))
	if proxy == "" {
		return nil, nil
	}
	return url.Parse(proxy)
}
