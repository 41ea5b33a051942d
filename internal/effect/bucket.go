package effect

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

const bucketValued = "-h -o -x --acl --backup-dir --bwlimit --cache-control --checkers --config --content-type --endpoint-url --exclude " +
	"--exclude-from --filter --filter-from --include --log-file --log-level --max-age --metadata --min-age --output --profile --project " +
	"--region --sse --stats --storage-class --transfers"

// bucketCopy reads a copy to or from cloud storage, whose direction only the look of its operands shows.
func (c *call) bucketCopy(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], bucketValued)
	words, isRclone := args.Operands, cmd.Name() == "rclone"
	if len(words) > 0 && oneOf(words[0], "s3 storage") {
		words = words[1:]
	}
	if len(words) == 2 && words[0] == "rcat" {
		words = []string{"copy", "-", words[1]}
	}
	if len(words) < 3 || !oneOf(words[0], "cp mv put sync rsync copy copyto move moveto bisync") ||
		args.Has("--dryrun", "--dry-run", "--help") || args.Has("-n") && (isRclone || words[0] == "rsync") {
		return
	}
	verb, sources, target := words[0], words[1:len(words)-1], words[len(words)-1]
	mirrors := args.Has("--delete", "--delete-removed", "--delete-unmatched-destination-objects") || verb == "rsync" && args.Has("-d") ||
		isRclone && verb == "sync"
	var sent strings.Builder
	for _, source := range sources {
		if service, isRemote := c.storageAt(source, isRclone); !isRemote {
			sent.WriteString(fileArgument(cmd, source))
		} else if c.Outside = true; oneOf(verb, "mv move moveto") {
			c.add(cik.Effect{Kind: cik.Delete, Verb: "move", Service: service, Targets: []string{source}, Count: 1, Unbounded: true})
		}
	}
	service, isRemote := c.storageAt(target, isRclone)
	if !isRemote {
		if mirrors && len(sources) == 1 && sent.Len() > 0 {
			c.mirrorLocally(cmd, sources[0]+"/", target)
		}
		return
	}
	e := cik.Effect{Kind: cik.Share, Verb: "upload", Service: service, Count: 1, Files: c.sources(sent.String())}
	if endpoint := args.Last("--endpoint-url"); endpoint != "" {
		e.Host = destinationOf(parseURL(endpoint)).String()
	}
	addTarget(&e, target)
	c.sendOff(e, sent.String())
	if mirrors {
		c.add(cik.Effect{Kind: cik.Delete, Verb: "mirror", Service: service, Host: e.Host, Targets: e.Targets, Count: 1, Unbounded: true})
	}
}

// storageAt names the service of "s3://bucket/key" or of rclone's "remote:path", as the wire will, and reports whether the word is either.
func (c *call) storageAt(word string, isRclone bool) (service string, isRemote bool) {
	remote, rest, found := strings.Cut(word, ":")
	if !found || strings.Contains(remote, "/") || !isRclone && !strings.HasPrefix(rest, "//") {
		return "", false
	}
	kind := remote
	if isRclone {
		_, section, _ := strings.Cut(c.content(c.Home+"/.config/rclone/rclone.conf"), "["+remote+"]")
		words := strings.Fields(strings.ReplaceAll(section, "=", " "))
		if at := slices.Index(words, "type"); at >= 0 && at+1 < len(words) {
			kind = words[at+1]
		}
	}
	return cmp.Or(map[string]string{"s3": "s3", "gs": "google", "drive": "drive", "dropbox": "dropbox"}[kind], "rclone"), true
}
