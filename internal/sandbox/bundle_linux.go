package sandbox

import (
	"io"
	"path/filepath"
	"strings"
)

// libraryBundles are lists of authorities that Python libraries use whatever the environment names.
var libraryBundles = []string{"/stripe/data/ca-certificates.crt", "/certifi/cacert.pem"}

// widenedBundle returns such a list with the proxy's certificate added. Only Python is given it,
// so that a copy or an archive of the folder holds the file as it is.
func (c *call) widenedBundle(found *node) (string, bool) {
	for _, suffix := range libraryBundles {
		if !strings.HasSuffix(found.path, suffix) || !strings.HasPrefix(filepath.Base(c.Program()), "python") {
			continue
		}
		described, err := found.file()
		if err != nil || !described.Info.Mode().IsRegular() || described.Info.Size() > 1<<22 {
			break
		}
		file, err := described.Open()
		if err != nil {
			break
		}
		content, err := io.ReadAll(file)
		file.Close()
		return string(content) + "\n" + string(c.spec.Certificate), err == nil
	}
	return "", false
}
