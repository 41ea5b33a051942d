package proxy

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"hash/maphash"
	"os"
	"runtime"
	"slices"
)

// nodeTrust adds to Node's own certificates, where the others replace a program's.
const nodeTrust = "NODE_EXTRA_CA_CERTS"

// trustVariables name a file of trusted certificates to OpenSSL, Go, Node, Python, git and others.
var trustVariables = []string{
	"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", nodeTrust, "GIT_SSL_CAINFO", "PIP_CERT", "AWS_CA_BUNDLE",
	"HTTPLIB2_CA_CERTS", "CARGO_HTTP_CAINFO", "DENO_CERT", "NIX_SSL_CERT_FILE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
	"CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE", "CONDA_SSL_VERIFY", "npm_config_cafile",
}

var systemBundles = []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}

// Certificate returns what a command must trust, as PEM.
func (p *Proxy) Certificate() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.authority.root.Raw})
}

// Variables returns what to set in a command's environment, and a function that removes the files they name.
// The command keeps the real authorities too, for the connections that are passed on unopened.
func (p *Proxy) Variables(environ []string) (variables []string, remove func(), err error) {
	all, allErr := p.writeBundle(withSystemBundle(p.uplink.Trust)...)
	extra, extraErr := p.writeBundle(valueIn(environ, nodeTrust))
	remove = func() {
		os.Remove(all)
		os.Remove(extra)
	}
	if err := errors.Join(allErr, extraErr); err != nil {
		remove()
		return nil, nil, err
	}
	for _, name := range trustVariables {
		if name != nodeTrust {
			variables = append(variables, name+"="+all)
		}
	}
	return slices.Concat(variables, []string{nodeTrust + "=" + extra}, withoutSOCKS(environ)), remove, nil
}

func withSystemBundle(files []string) []string {
	if at := slices.IndexFunc(systemBundles, exists); at >= 0 && !slices.Contains(files, systemBundles[at]) {
		return append(slices.Clone(files), systemBundles[at])
	}
	return files
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p *Proxy) writeBundle(files ...string) (path string, err error) {
	bundle, err := os.CreateTemp("", "cikada-ca-*.pem")
	if err != nil {
		return "", err
	}
	_, ownErr := bundle.Write(p.Certificate())
	_, err = bundle.Write(p.certificatesIn(files))
	return bundle.Name(), errors.Join(ownErr, err, bundle.Close())
}

// certificatesIn leaves out all else that the files hold, such as a private key.
func certificatesIn(files []string) (certificates []byte) {
	begin, end := []byte("-----BEGIN CERTIFICATE-----"), []byte("-----END CERTIFICATE-----")
	// Every command waits for this, so each file is copied once.
	met, seed := map[uint64]bool{}, maphash.MakeSeed()
	for _, file := range files {
		content, _ := os.ReadFile(file) // one that cannot be read adds no trust
		certificates = slices.Grow(certificates, len(content))
		_, content, _ = bytes.Cut(content, begin)
		for block := range bytes.SplitSeq(content, begin) {
			encoded, _, whole := bytes.Cut(block, end)
			if hash := maphash.Bytes(seed, encoded); whole && !met[hash] {
				met[hash] = true
				certificates = append(append(append(append(certificates, begin...), encoded...), end...), '\n')
			}
		}
	}
	return certificates
}

// loadRoots returns the system's authorities and the owner's.
func (n Network) loadRoots() *x509.CertPool {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	// Parsing a whole bundle takes milliseconds, and on Linux this one is in the pool already.
	isLoaded := func(file string) bool { return runtime.GOOS == "linux" && file == os.Getenv("SSL_CERT_FILE") }
	roots.AppendCertsFromPEM(certificatesIn(slices.DeleteFunc(slices.Clone(n.Trust), isLoaded)))
	return roots
}
