package proxy

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"time"
)

// authority signs a certificate for each server. Its key is never written down.
type authority struct {
	key  *ecdsa.PrivateKey
	root *x509.Certificate
}

func certificateFor(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, BasicConstraintsValid: true,
	}
}

func newAuthority() (*authority, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := certificateFor("Cikada proxy")
	template.IsCA, template.KeyUsage = true, x509.KeyUsageCertSign
	signed, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, err
	}
	root, err := x509.ParseCertificate(signed)
	return &authority{key: key, root: root}, err
}

// serverConfig answers to whatever name the command asks for, or else to the host.
func (a *authority) serverConfig(host string, protocols ...string) *tls.Config {
	return &tls.Config{NextProtos: protocols, GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		name := cmp.Or(hello.ServerName, host)
		template := certificateFor("Cikada proxy server")
		template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
		if ip := net.ParseIP(name); ip != nil {
			template.IPAddresses = []net.IP{ip}
		} else {
			template.DNSNames = []string{name}
		}
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			return nil, err
		}
		signed, err := x509.CreateCertificate(rand.Reader, template, a.root, &key.PublicKey, a.key)
		return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
	}}
}
