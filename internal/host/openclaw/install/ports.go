package install

import (
	"cmp"
	"hash/fnv"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

const (
	defaultGatewayPort = 18789

	// Offsets from the gateway's port. A debugging port reads any file through the browser, and all its logins.
	browserControlOffset   = 2
	extensionRelayOffset   = 10
	browserDebuggingOffset = 11
)

func controlPorts(c *config) []int {
	// The variable may be "host:port".
	address := c.env.get("OPENCLAW_GATEWAY_PORT")
	configured := parsePort(c.root.at("gateway", "port").text())
	gateway := cmp.Or(parsePort(address[strings.LastIndex(address, ":")+1:]), configured, profilePort(c.env.profile()))
	relay := gateway + extensionRelayOffset
	ports := []int{gateway, gateway + browserControlOffset, relay, gateway + browserDebuggingOffset, configured}

	browser := c.root.at("browser")
	for _, profile := range append(browser.at("profiles").children(), browser) {
		ports = append(ports, parsePort(profile.at("cdpPort").text()), loopbackPort(profile.at("cdpUrl").text()))
		// Further relays count down from the first.
		if profile.at("driver").text() == "extension" {
			relay--
			ports = append(ports, relay)
		}
	}
	return filter(distinct(ports), func(port int) bool { return port > 0 && port <= 65535 })
}

// profilePort returns the port of a gateway that is given none.
func profilePort(profile string) int {
	if profile == "" {
		return defaultGatewayPort
	}
	hash := fnv.New32a()
	hash.Write([]byte(profile))
	return 20000 + int(hash.Sum32()%40000)
}

// parsePort returns 0 for anything that is not a port.
func parsePort(text string) int {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return int(port)
}

func loopbackPort(rawURL string) int {
	endpoint, err := url.Parse(rawURL)
	if err != nil {
		return 0
	}
	if address, _ := netip.ParseAddr(endpoint.Hostname()); address.IsLoopback() || endpoint.Hostname() == "localhost" {
		return parsePort(endpoint.Port())
	}
	return 0
}
