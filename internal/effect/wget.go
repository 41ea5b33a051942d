package effect

import (
	"net/http"

	"cikada/internal/shell"
)

const wgetValued = "-a -A -B -D -e -i -I -l -n -o -O -P -Q -R -t -T -U -w -X --accept --append-output --body-data --body-file " +
	"--ca-certificate --directory-prefix --domains --execute --header --http-password --http-user --input-file --level " +
	"--limit-rate --load-cookies --method --output-document --output-file --password --post-data --post-file --referer " +
	"--reject --save-cookies --timeout --tries --user --user-agent --wait"

func (c *call) wget(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], wgetValued)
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
	for _, address := range args.Operands {
		d.address = c.fill(address)
		first := len(c.Effects)
		c.submit(d)
		c.encodedFiles(destinationOf(parseURL(d.address)), address, first)
	}
}
