package effect

import (
	"net/http"
	"strings"

	"cikada/internal/shell"
)

const wgetValued = "-A -a -B -D -e -I -i -l -n -O -o -P -Q -R -T -t -U -w -X --accept --accept-regex --append-output --base " +
	"--bind-address --body-data --body-file --ca-certificate --ca-directory --certificate --certificate-type --ciphers " +
	"--compression --config --connect-timeout --crl-file --cut-dirs --default-page --directory-prefix --dns-timeout --domains " +
	"--exclude-directories --exclude-domains --execute --follow-tags --ftp-password --ftp-user --header --http-password " +
	"--http-user --ignore-tags --include-directories --input-file --level --limit-rate --load-cookies --local-encoding --method " +
	"--output-document --output-file --password --pinnedpubkey --post-data --post-file --prefer-family --private-key " +
	"--private-key-type --progress --proxy-password --proxy-user --quota --read-timeout --referer --regex-type --reject " +
	"--reject-regex --rejected-log --remote-encoding --report-speed --restrict-file-names --retry-on-http-error --save-cookies " +
	"--secure-protocol --start-pos --timeout --tries --use-askpass --user --user-agent --wait --waitretry --warc-dedup " +
	"--warc-file --warc-header --warc-max-size --warc-tempdir"

// wgetSending are the options that make a request more than a download.
const wgetSending = "--body-data --body-file --header --method --post-data --post-file"

// wgetArgs also reads "-e post_file=NAME", where case, "_" and "-" do not matter, as the option of that name.
func wgetArgs(words []string) shell.Args {
	args := shell.ParseArgs(spellOut(words, wgetSending+" --execute --input-file"), wgetValued)
	for _, setting := range args.Values("-e", "--execute") {
		name, value, _ := strings.Cut(setting, "=")
		for option := range strings.FieldsSeq(wgetSending) {
			if canonical(option[2:]) == canonical(strings.TrimSpace(name)) {
				args.Options = append(args.Options, shell.Option{Name: option, Value: strings.TrimSpace(value)})
			}
		}
	}
	return args
}

func (c *call) wget(cmd shell.Command) {
	args := wgetArgs(cmd.Args[1:])
	d := &draft{method: args.Last("--method"), header: http.Header{}}
	for _, line := range args.Values("--header") {
		d.addHeader(c.fill(line))
	}
	for _, value := range args.Values("--user", "--password", "--http-user", "--http-password", "-U", "--user-agent", "--referer") {
		d.header.Add("X-Unnamed", c.fill(value))
	}
	if args.Has("--post-data", "--body-data") {
		d.data = append(d.data, c.take(d, args.Last("--post-data", "--body-data")))
	}
	if file := args.Last("--post-file", "--body-file"); file != "" {
		d.data = append(d.data, c.take(d, fileArgument(cmd, file)))
	}
	if list := args.Last("-i", "--input-file"); list != "" && (len(d.data) > 0 || d.method != "" && !isRead(strings.ToUpper(d.method))) {
		listed := strings.Fields(c.fillInput(fileArgument(cmd, list)))
		d.repeated = len(listed) > maxFileReads
		args.Operands = append(args.Operands, listed[:min(len(listed), maxFileReads)]...)
	}
	for _, address := range args.Operands {
		d.address = c.fill(address)
		first := len(c.Effects)
		c.submit(d)
		c.encodedFiles(destinationOf(parseURL(d.address)), address, first)
	}
}
