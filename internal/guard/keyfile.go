package guard

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/realpath"
	"cikada/internal/secret"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// keyFile is a store's or a tool's file, as a command reads it.
type keyFile struct {
	zone.KeyPlace
	path, real, masked string
	keys               []fileKey
	// unmasked are the secrets that sign, decrypt or speak another protocol, so that no placeholder would do.
	unmasked []secret.Known
	// isStartUp marks a shell's or git's own settings, which most commands read in passing.
	isStartUp bool
}

// fileKey is one key of a file, with how the file spells it and what stands there instead.
type fileKey struct {
	hiddenKey
	spelled, standIn string
}

// readKeyFile returns nil unless a file holds secrets in a place where they are masked.
func (s scene) readKeyFile(path string) *keyFile {
	if _, ok := s.zones.KeyPlaceOf(path); !ok {
		return nil
	}
	content, _ := readUpTo(path, secret.MaxToolFile+1)
	return s.asKeyFile(path, string(content))
}

// asKeyFile is readKeyFile for content that a path does not have yet.
func (s scene) asKeyFile(path, content string) *keyFile {
	place, ok := s.zones.KeyPlaceOf(path)
	var found []secret.Known
	switch {
	case !ok || len(content) > secret.MaxToolFile:
	case place.Store != nil:
		found = place.Store.Keys(path, content)
	default:
		found = secret.InToolFile(place.Tool, path, content, s.zones.Home())
	}
	if len(found) == 0 {
		return nil
	}
	file := &keyFile{KeyPlace: place, path: path, real: content, masked: content, isStartUp: s.isStartUp(path, place.Tool)}
	// One secret may be part of another.
	slices.SortStableFunc(found, func(a, b secret.Known) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	for _, known := range found {
		spelled := spellingIn(file.masked, known.Value)
		switch {
		case secret.IsSealed(known.Value):
		case !s.isMaskable(file, known):
			file.unmasked = append(file.unmasked, known)
		case spelled != "":
			file.mask(s.Guard, asSent(known, found), spelled)
		}
	}
	return file
}

// isStartUp includes a variant or backup such as ~/.bashrc.local, and a file that a shell's settings load.
func (s scene) isStartUp(path, tool string) bool {
	home := s.zones.Home()
	isListed := func(path string) bool {
		rule := s.zones.At(path)
		return rule.Access == zone.RunsLater && !rule.Masked || s.zones.IsGitConfig(path)
	}
	if isListed(path) || tool != "" && filepath.Dir(path) == home && isListed(home+"/."+tool) {
		return true
	}
	return tool != "" && slices.ContainsFunc([]string{".profile", ".bash_profile", ".bashrc", ".zshenv", ".zprofile", ".zshrc"}, func(name string) bool {
		settings, _ := readUpTo(realpath.Resolve(filepath.Join(home, name)), secret.MaxToolFile)
		return slices.ContainsFunc(sourcedFile().FindAllSubmatch(settings, -1), func(groups [][]byte) bool { return home+string(groups[1]) == path })
	})
}

var sourcedFile = text.Pattern(`(?m)^(?:[^#\n]*[\s;&])?(?:source|\.)[ \t]+"?(?:~|\$HOME|\$\{HOME\})"?(/[^\s"';]+)`)

func (f *keyFile) mask(g *Guard, known secret.Known, spelled string) {
	standIn, key := g.standIn(known.Value)
	f.keys = append(f.keys, fileKey{hiddenKey{known, key}, spelled, standIn})
	f.masked = strings.ReplaceAll(f.masked, spelled, standIn)
}

// isMaskable holds a shell's settings to what is done with the environment that they make.
func (s scene) isMaskable(file *keyFile, known secret.Known) bool {
	isBound := len(s.config.Keys[known.Variable]) > 0
	switch {
	case strings.Contains(known.Value, "-----BEGIN"), slices.Contains(s.config.Proxy.RealKeys, known.Variable):
		return false
	case file.Store != nil:
		return true
	case file.isStartUp && !isBound && (known.Service == "" || !s.reader("", nil).KnowsHostsOf(known.Service)):
		return false
	}
	name := strings.ToLower(known.Variable)
	maySign := known.Service == "" && !isBound && (strings.Contains(name, "secret") && !strings.Contains(name, "client") || strings.Contains(name, "private"))
	return !maySign && travelsAsIs(known, wordAround(file.real, known.Value), isBound)
}

// wordAround returns a value with the address that it may be the password of.
func wordAround(content, value string) string {
	before, _, _ := strings.Cut(content, value)
	return before[strings.LastIndexAny(before, " \t\n\"'=")+1:] + value
}

// spellingIn returns how content writes a value, or nothing if it has only what the value was decoded from.
func spellingIn(content, value string) string {
	quoted, _ := json.Marshal(value) // a string always can be
	escaped := string(quoted[1 : len(quoted)-1])
	for _, spelled := range []string{value, escaped, strings.ReplaceAll(escaped, "/", `\/`)} {
		if strings.Contains(content, spelled) {
			return spelled
		}
	}
	return ""
}

// asSent undoes the escapes of a password in an address, as its reader would.
func asSent(known secret.Known, all []secret.Known) secret.Known {
	if plain, err := url.PathUnescape(known.Value); err == nil && plain != known.Value &&
		slices.ContainsFunc(all, func(other secret.Known) bool { return other.Value == plain }) {
		return known.As(plain)
	}
	return known
}

// maskedFully is the file for a reader that gets none of its secrets.
func (g *Guard) maskedFully(file keyFile) *keyFile {
	file.keys = slices.Clone(file.keys)
	for _, known := range file.unmasked {
		if spelled := spellingIn(file.masked, known.Value); spelled != "" {
			file.mask(g, known, spelled)
		}
	}
	file.unmasked = nil
	return &file
}

// fill puts the file's keys back into a version of it that was made from the masked one.
func (f *keyFile) fill(content string) string {
	for _, key := range f.keys {
		content = strings.ReplaceAll(content, key.standIn, key.spelled)
	}
	return content
}

// exposes reports whether content at a path would show one of a file's masked keys, or send it to a further host.
func (s scene) exposes(old *keyFile, path, content string) bool {
	changed := s.asKeyFile(path, content)
	// The kernel reads a script's first line itself.
	firstLine, _, _ := strings.Cut(content, "\n")
	return slices.ContainsFunc(old.keys, func(key fileKey) bool {
		if !strings.Contains(content, key.spelled) {
			return false
		}
		return strings.HasPrefix(firstLine, "#!") && strings.Contains(firstLine, key.spelled) ||
			changed == nil || changed.Store != old.Store || changed.Tool != old.Tool || strings.Contains(changed.masked, key.spelled) ||
			slices.ContainsFunc(changed.keys, func(now fileKey) bool {
				return now.Value == key.Value && (now.Service != key.Service || now.Variable != key.Variable || !isSubset(now.Homes(), key.Homes()))
			})
	})
}
