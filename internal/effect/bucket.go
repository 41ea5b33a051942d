package effect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// bucketCopy reads a copy to or from cloud storage, whose direction only the look of its operands shows.
func (c *call) bucketCopy(cmd shell.Command) {
	args := bucketArgs(cmd)
	words, isRclone := args.Operands, cmd.Name() == "rclone"
	for len(words) > 0 && oneOf(words[0], "alpha beta s3 storage") {
		words = words[1:]
	}
	if len(words) == 2 && words[0] == "rcat" {
		words = []string{"copy", "-", words[1]}
	}
	if len(words) < 3 || !oneOf(words[0], "cp mv put sync rsync copy copyto move moveto ren rename bisync") ||
		args.Has("--dryrun", "--dry-run", "--help") || args.Has("-n") && (isRclone || cmd.Name() == "s3cmd" || cmd.Name() == "gsutil" && words[0] == "rsync") {
		return
	}
	verb, sources, target := words[0], words[1:len(words)-1], words[len(words)-1]
	mirrors := args.Has("--delete", "--delete-removed", "--delete-unmatched-destination-objects") || verb == "rsync" && args.Has("-d") ||
		isRclone && verb == "sync"
	var sent strings.Builder
	for _, source := range sources {
		if service, isRemote := c.storageAt(source, isRclone); !isRemote {
			sent.WriteString(fileArgument(cmd, source))
		} else if c.Outside = true; oneOf(verb, "mv move moveto ren rename") {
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
	switch remote, _, _ := strings.Cut(target, ":"); {
	case args.Has("--endpoint-url"):
		e.Host = destinationOf(parseURL(args.Last("--endpoint-url"))).String()
	case !isRclone:
		e.Bucket = bucketIn(target)
	case remote != "" && shell.Known(remote) && !args.Has("--config"):
		e.Bucket, e.Host = cik.LowerAddress(remote)+":", c.rcloneHost(remote)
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
		kind = cmp.Or(c.rcloneSetting(remote, "type"), remote)
	}
	return cmp.Or(map[string]string{"s3": "s3", "gs": "google", "google cloud storage": "google", "drive": "drive", "dropbox": "dropbox"}[kind], "rclone"), true
}

func (c *call) rcloneSetting(remote, name string) string {
	_, section, _ := strings.Cut(c.content(c.Home+"/.config/rclone/rclone.conf"), "["+remote+"]")
	section, _, _ = strings.Cut(section, "\n[")
	for line := range strings.Lines(section) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// rcloneHost returns the server of a remote whose settings name one.
func (c *call) rcloneHost(remote string) string {
	address := cmp.Or(c.rcloneSetting(remote, "url"), c.rcloneSetting(remote, "endpoint"), c.rcloneSetting(remote, "host"))
	if address == "" || strings.HasSuffix(address, ".amazonaws.com") {
		return ""
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	return destinationOf(parseURL(address)).String()
}

// bucketIn takes "s3://name/key" to "s3://name".
func bucketIn(address string) string {
	scheme, rest, _ := strings.Cut(cik.LowerAddress(address), "://")
	if name, _, _ := strings.Cut(rest, "/"); oneOf(scheme, "s3 gs") && name != "" && shell.Known(name) {
		return scheme + "://" + name
	}
	return ""
}

var bucketHosts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(.+)\.)?(?:(s3)(?:\.dualstack)?(?:[.-][a-z]{2}(?:-[a-z]+)+-\d)?\.amazonaws|storage\.googleapis)\.com$`)
})

// bucket returns the one that a request to S3 or Google's storage is for, if a server can take it only one way.
func (x *exchange) bucket() string {
	if !strings.HasSuffix(x.to.name, ".amazonaws.com") && !strings.HasSuffix(x.to.name, ".googleapis.com") {
		return ""
	}
	parts, asked := bucketHosts().FindStringSubmatch(x.to.name), x.Header.Get("Host")
	if parts == nil || asked != "" && parseDestination(asked).name != x.to.name {
		return ""
	}
	name, scheme, route := parts[1], cmp.Or(parts[2], "gs"), x.routes[0]
	if name == "" && len(x.routes) == 1 && len(route) > 0 {
		name = route[0]
		if at := slices.Index(route, "b"); scheme == "gs" && oneOf(name, "upload resumable storage batch") {
			// A copy names a second bucket further on.
			if name = ""; at >= 0 && len(route) == at+3 {
				name = route[at+1]
			}
		}
	}
	return bucketIn(scheme + "://" + name)
}
