package standin

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// curl's own exit statuses.
const (
	curlBadUsage      = 2
	curlCannotConnect = 7
)

const formType = "application/x-www-form-urlencoded"

// curlCall is a command line that has been read.
type curlCall struct {
	addresses, data        []string
	header                 http.Header
	method, upload, output string
}

func curl(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	call, err := parseCurl(args, stdin)
	var request *http.Request
	if err == nil {
		request, err = call.request()
	}
	if err != nil {
		fmt.Fprintln(stderr, "curl:", err)
		return curlBadUsage
	}
	_, body, err := send(request)
	if err == nil && call.output != "" {
		err = os.WriteFile(call.output, body, 0o644)
	} else if err == nil {
		_, err = stdout.Write(body)
	}
	if err != nil {
		fmt.Fprintln(stderr, "curl:", err)
		return curlCannotConnect
	}
	return 0
}

func parseCurl(args []string, stdin io.Reader) (call curlCall, err error) {
	call.header = http.Header{}
	for i := 0; i < len(args); i++ {
		flag := args[i]
		if !strings.HasPrefix(flag, "-") {
			call.addresses = append(call.addresses, flag)
			continue
		}
		if strings.Trim(flag, "sS") == "-" {
			continue
		}
		value := strings.Join(args[i+1:min(i+2, len(args))], "")
		switch flag {
		case "-H", "--header":
			name, content, _ := strings.Cut(value, ":")
			call.header.Add(name, strings.TrimSpace(content))
		case "-X", "--request":
			call.method = value
		case "-T", "--upload-file":
			call.upload = value
		case "-o", "--output":
			call.output = value
		case "--data-urlencode":
			name, content, named := strings.Cut(value, "=")
			if !named {
				return call, errors.New("this stand-in knows only --data-urlencode NAME=TEXT; install curl")
			}
			call.data = append(call.data, name+"="+url.QueryEscape(content))
		case "-d", "--data", "--data-binary":
			if value, err = curlData(flag, value, stdin); err != nil {
				return call, err
			}
			call.data = append(call.data, value)
		default:
			return call, fmt.Errorf("this stand-in does not know %s; install curl", flag)
		}
		if i++; i == len(args) {
			return call, fmt.Errorf("%s needs a value", flag)
		}
	}
	if len(call.addresses) != 1 {
		return call, errors.New("exactly one URL is needed")
	}
	return call, nil
}

func (c curlCall) request() (*http.Request, error) {
	method, address, body := http.MethodGet, c.addresses[0], strings.Join(c.data, "&")
	switch {
	case c.upload != "":
		content, err := os.ReadFile(c.upload)
		if err != nil {
			return nil, err
		}
		if method, body = http.MethodPut, string(content); strings.HasSuffix(address, "/") {
			address += url.PathEscape(filepath.Base(c.upload))
		}
	case c.data != nil:
		method = http.MethodPost
		c.header.Set("Content-Type", cmp.Or(c.header.Get("Content-Type"), formType))
	}
	request, err := http.NewRequest(cmp.Or(c.method, method), address, strings.NewReader(body))
	if err == nil {
		request.Header = c.header
	}
	return request, err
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
	if flag != "--data-binary" {
		return strings.NewReplacer("\r", "", "\n", "").Replace(string(content)), err
	}
	return string(content), err
}

func send(request *http.Request) (status int, body []byte, err error) {
	response, err := (&http.Transport{Proxy: proxyOf, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

// proxyOf uses the proxy for loopback too, as curl and Python do and Go's default does not.
func proxyOf(request *http.Request) (*url.URL, error) {
	proxy := cmp.Or(os.Getenv(request.URL.Scheme+"_proxy"), os.Getenv("all_proxy"), os.Getenv("ALL_PROXY"))
	if proxy == "" {
		return nil, nil
	}
	return url.Parse(proxy)
}
