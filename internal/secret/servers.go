package secret

import (
	"cmp"
	"net"
	"slices"
	"strings"
	"sync"

	"cikada/internal/text"
)

const hostAndPort = `((?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+|\d+\.\d+\.\d+\.\d+|localhost)(?::(\d+))?`

var (
	// Git escapes the colon before a port.
	serverInURL = text.Pattern(`(?i)\b([a-z][a-z0-9+]*)://(?:[^/\s"']*@)?([a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?:(?::|%3a)(\d+))?`)
	// A setting's value, a name that heads settings of its own, and the first field of a .pgpass.
	serverAsValue = text.Pattern(`(?im)(?:host|hostname|server|endpoint|address|addr|domain)"?[ \t]*[=:][ \t]*["']?` + hostAndPort + `["',; \t\r]*$`)
	serverAsName  = text.Pattern(`(?im)(?:^[ \t]*|")` + hostAndPort + `(?::[ \t\r]*$|"[ \t]*:\s*\{|:(?:\d+|\*):)`)
	remoteType    = text.Pattern(`(?m)^type[ \t]*=[ \t]*([a-z0-9 ]*[a-z0-9])`)
)

// remoteDomains are those of rclone's back ends, whose settings name no server.
var remoteDomains = [...]struct{ types, domains string }{
	{",drive,google cloud storage,google photos,", "googleapis.com googleusercontent.com"},
	{",s3,", "amazonaws.com"},
	{",dropbox,", "dropboxapi.com"},
	{",onedrive,", "microsoft.com microsoftonline.com sharepoint.com 1drv.com microsoftpersonalcontent.com onedrive.com"},
	{",azureblob,azurefiles,", "core.windows.net microsoftonline.com"},
	{",b2,", "backblazeb2.com backblaze.com"},
	{",box,", "box.com boxcloud.com"},
	{",pcloud,", "pcloud.com"},
	{",mega,", "mega.co.nz"},
	{",protondrive,", "proton.me"},
}

// ServersIn returns patterns for the servers that a file of settings names, and for those below them.
func ServersIn(settings string) (patterns []string) {
	add := func(host, port string) {
		if host = strings.ToLower(host); port != "" {
			port = ":" + port
		}
		if patterns = append(patterns, host+port); strings.Contains(host, ".") && net.ParseIP(host) == nil {
			patterns = append(patterns, "*."+host+port)
		}
	}
	for _, groups := range serverInURL().FindAllStringSubmatch(settings, -1) {
		add(groups[2], cmp.Or(groups[3], map[string]string{"https": "443", "http": "80"}[strings.ToLower(groups[1])]))
	}
	for _, groups := range slices.Concat(serverAsValue().FindAllStringSubmatch(settings, -1), serverAsName().FindAllStringSubmatch(settings, -1)) {
		add(groups[1], groups[2])
	}
	for _, groups := range remoteType().FindAllStringSubmatch(settings, -1) {
		for _, remote := range remoteDomains {
			if strings.Contains(remote.types, ","+groups[1]+",") {
				for domain := range strings.FieldsSeq(remote.domains) {
					add(domain, "443")
				}
			}
		}
	}
	if slices.Contains(patterns, "github.com:443") {
		add("githubusercontent.com", "443") // where its large files come from
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// home is the file that a secret was found in, as it was then. Few secrets are ever asked for theirs.
type home struct {
	settings string
	domains  []string
	named    func() []string
}

func housed(known []Known, settings string, domains []string) []Known {
	shared := &home{settings, domains, sync.OnceValue(func() []string { return ServersIn(settings) })}
	for i := range known {
		known[i].home = shared
	}
	return known
}

// Homes returns patterns for the hosts at which a store's secret belongs:
// the store's domains, and the servers on the secret's own line, or else all that its file names.
func (k Known) Homes() []string {
	if k.home == nil {
		return nil
	}
	for line := range strings.Lines(k.home.settings) {
		if strings.Contains(line, cmp.Or(k.standsFor, k.Value)) {
			if beside := ServersIn(line); len(beside) > 0 {
				return slices.Concat(k.home.domains, beside)
			}
		}
	}
	return slices.Concat(k.home.domains, k.home.named())
}

// As returns a secret under its placeholder, which is watched like the secret itself.
func (k Known) As(placeholder string) Known {
	k.Value, k.standsFor = placeholder, k.Value
	return k
}
