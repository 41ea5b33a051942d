package effect

import (
	"slices"
	"strings"

	"cikada/internal/shell"
)

const curlValued = "-A -b -C -c -D -d -E -e -F -H -K -m -o -P -Q -r -T -t -U -u -w -X -x -Y -y -z --abstract-unix-socket " +
	"--alt-svc --aws-sigv4 --cacert --capath --cert --cert-type --ciphers --config --connect-timeout --connect-to --continue-at " +
	"--cookie --cookie-jar --create-file-mode --crlfile --curves --data --data-ascii --data-binary --data-raw --data-urlencode " +
	"--delegation --dns-interface --dns-ipv4-addr --dns-ipv6-addr --dns-servers --doh-url --dump-header --ech --egd-file " +
	"--engine --etag-compare --etag-save --expect100-timeout --form --form-string --ftp-account --ftp-alternative-to-user " +
	"--ftp-method --ftp-port --ftp-ssl-ccc-mode --happy-eyeballs-timeout-ms --haproxy-clientip --header --hostpubmd5 " +
	"--hostpubsha256 --hsts --interface --ip-tos --ipfs-gateway --json --keepalive-cnt --keepalive-time --key --key-type " +
	"--knownhosts --krb --libcurl --limit-rate --local-port --login-options --mail-auth --mail-from --mail-rcpt --max-filesize " +
	"--max-redirs --max-time --netrc-file --noproxy --oauth2-bearer --output --output-dir --parallel-max --parallel-max-host " +
	"--pass --pinnedpubkey --preproxy --proto --proto-default --proto-redir --proxy --proxy-cacert --proxy-capath --proxy-cert " +
	"--proxy-cert-type --proxy-ciphers --proxy-crlfile --proxy-header --proxy-key --proxy-key-type --proxy-pass " +
	"--proxy-pinnedpubkey --proxy-service-name --proxy-tls13-ciphers --proxy-tlsauthtype --proxy-tlspassword --proxy-tlsuser " +
	"--proxy-user --proxy1.0 --pubkey --quote --random-file --range --rate --referer --request --request-target --resolve " +
	"--retry --retry-delay --retry-max-time --sasl-authzid --service-name --sigalgs --socks4 --socks4a --socks5 " +
	"--socks5-gssapi-service --socks5-hostname --speed-limit --speed-time --ssl-sessions --stderr --telnet-option " +
	"--tftp-blksize --time-cond --tls-max --tls13-ciphers --tlsauthtype --tlspassword --tlsuser --trace --trace-ascii " +
	"--trace-config --unix-socket --upload-file --upload-flags --url --url-query --user --user-agent --variable --vlan-priority " +
	"--write-out"

// curlWords puts the options of each "-K file" in its place.
func (c *call) curlWords(cmd shell.Command) []string {
	var words []string
	for rest := cmd.Args[1:]; len(rest) > 0; {
		// An option and its value are one step, so that a value is never taken for "-K".
		step, options := 1, shell.ParseArgs(rest[:1], curlValued).Options
		if len(options) > 0 && len(rest) > 1 && options[len(options)-1].Value == "" && oneOf(options[len(options)-1].Name, curlValued) {
			step = 2
		}
		words = append(words, rest[:step]...)
		if file := shell.ParseArgs(rest[:step], curlValued).Last("-K", "--config"); file != "" {
			words = append(words, curlConfigWords(c.fillInput(fileArgument(cmd, file)))...)
		}
		rest = rest[step:]
	}
	return words
}

// curlConfigWords reads lines such as `url = "ADDRESS"`, `header: NAME` and `-d a=1`.
func curlConfigWords(config string) (words []string) {
	for line := range strings.Lines(config) {
		name, value := strings.TrimSpace(line), ""
		if end := strings.IndexAny(name, " \t=:"); end >= 0 {
			name, value = name[:end], strings.TrimLeft(name[end:], " \t=:")
		}
		if name == "" || name[0] == '#' || !shell.Known(name) {
			continue
		}
		if name[0] != '-' {
			name = "--" + name
		}
		if quoted, isQuoted := strings.CutPrefix(value, `"`); isQuoted {
			value = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t").Replace(strings.TrimSuffix(quoted, `"`))
		}
		if words = append(words, name); value != "" {
			words = append(words, value)
		}
	}
	return words
}

// curlVariables returns what each "--variable" stands for.
func (c *call) curlVariables(cmd shell.Command, words []string) map[string]string {
	variables := map[string]string{}
	for _, definition := range shell.ParseArgs(words, curlValued).Values("--variable") {
		name, value := definition, ""
		if end := strings.IndexAny(definition, "=@"); end >= 0 {
			if name, value = definition[:end], definition[end+1:]; definition[end] == '@' {
				value = fileArgument(cmd, value)
			}
		}
		name, isImported := strings.CutPrefix(name, "%")
		if imported := c.variable(cmd, name); isImported && imported != "" {
			value = imported
		}
		variables[name] = value
	}
	return variables
}

// expandCurlVariables turns "--expand-data {{name}}" into "--data" and the variable's value.
func expandCurlVariables(words []string, variables map[string]string) []string {
	words = slices.Clone(words)
	for i := 0; i+1 < len(words); i++ {
		option, expands := strings.CutPrefix(words[i], "--expand-")
		if !expands || !oneOf("--"+option, curlValued) {
			continue
		}
		pieces := strings.Split(words[i+1], "{{")
		for j, piece := range pieces[1:] {
			reference, rest, closed := strings.Cut(piece, "}}")
			name, _, _ := strings.Cut(reference, ":")
			if value, found := variables[name]; closed && found {
				pieces[j+1] = value + rest
			} else if pieces[j+1] = "{{" + piece; closed {
				pieces[j+1] = shell.Unknown + rest
			}
		}
		words[i], words[i+1] = "--"+option, strings.Join(pieces, "")
	}
	return words
}
