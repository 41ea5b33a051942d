package config

// Proxy holds the owner's exceptions to what the proxy does.
type Proxy struct {
	// Pinned are the hosts whose TLS is passed on unopened.
	Pinned []string `toml:"pinned"`
	// RealKeys are the variables that commands see as they are, with no placeholder.
	RealKeys []string `toml:"real_keys"`
}
