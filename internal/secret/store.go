package secret

import "strings"

// Store is a place where a program keeps the owner's credentials.
type Store struct {
	Name    string
	Service string   // empty if the store serves many
	Paths   []string // absolute files and folders, which need not exist
	// Programs are the base names of the executables that must read the store themselves.
	Programs []string
	// Hidden is false where interpreters read the store, so that hiding it would break ordinary work.
	Hidden bool
	// Roams marks the login of a coding agent, whose work may take it to any host.
	Roams bool
}

// A storeSpec holds comma-separated paths below the home folder.
type storeSpec struct {
	name, service, programs string
	paths                   string
	// values are the parts that hold secrets as text. The rest is encrypted, or too large to read in a hook.
	values  string
	visible bool
	roams   bool
}

const (
	macSupport = "Library/Application Support/"
	allPaths   = "*"
)

var storeSpecs = [...]storeSpec{
	{name: "SSH keys", service: "ssh", programs: "ssh scp sftp ssh-add ssh-keygen ssh-copy-id",
		paths: ".ssh", values: allPaths},
	{name: "GnuPG keys", programs: "gpg gpg2 gpg-agent gpgconf pass gopass", paths: ".gnupg"},
	{name: "AWS credentials", service: "aws", programs: "aws sam cdk eksctl terraform tofu terragrunt",
		paths: ".aws", values: ".aws/credentials,.aws/config,.aws/sso/cache,.aws/cli/cache"},
	{name: "Google Cloud credentials", service: "google", programs: "gcloud gsutil bq", paths: ".config/gcloud",
		values: ".config/gcloud/application_default_credentials.json,.config/gcloud/legacy_credentials"},
	{name: "Azure credentials", service: "azure", programs: "az azd", paths: ".azure",
		values: ".azure/msal_token_cache.json,.azure/service_principal_entries.json,.azure/accessTokens.json"},
	{name: "Kubernetes credentials", service: "kubernetes", programs: "kubectl oc helm k9s", paths: ".kube", values: ".kube/config"},
	{name: "Docker credentials", service: "docker", programs: "docker podman skopeo",
		paths: ".docker/config.json,.config/containers/auth.json", values: allPaths},
	{name: "GitHub CLI login", service: "github", programs: "gh", paths: ".config/gh", values: ".config/gh/hosts.yml"},
	{name: "GitLab CLI login", service: "gitlab", programs: "glab",
		paths: ".config/glab-cli," + macSupport + "glab-cli", values: allPaths},
	{name: "gog login", service: "google", programs: "gog gogcli",
		paths: ".config/gogcli,.config/gog,.local/share/gogcli," + macSupport + "gogcli", values: allPaths},
	{name: "Himalaya mail login", service: "mail", programs: "himalaya",
		paths: ".config/himalaya,.himalayarc," + macSupport + "himalaya", values: allPaths},
	{name: "Stripe CLI login", service: "stripe", programs: "stripe", paths: ".config/stripe/config.toml,.config/stripe/plugins,.config/stripe/plugins.toml", values: ".config/stripe/config.toml"},
	{name: "rclone remotes", programs: "rclone", paths: ".config/rclone,.rclone.conf", values: allPaths},
	{name: "Git credentials", programs: "git git-credential-store", paths: ".git-credentials,.config/git/credentials", values: allPaths},
	{name: "password store", programs: "pass gopass", paths: ".password-store,.local/share/gopass"},
	{name: "keyrings", programs: "security secret-tool",
		paths: ".local/share/keyrings,.local/share/kwalletd,.local/share/python_keyring,Library/Keychains"},
	{name: "browser profiles", programs: "google-chrome google-chrome-stable chrome chromium chromium-browser brave-browser microsoft-edge firefox",
		paths: ".mozilla,.config/mozilla,.config/google-chrome,.config/chromium,.config/BraveSoftware,.config/microsoft-edge," +
			".config/vivaldi,.config/opera,snap/firefox,snap/chromium,snap/brave,.var/app/org.mozilla.firefox,.var/app/com.google.Chrome," +
			".var/app/org.chromium.Chromium,.var/app/com.brave.Browser," + macSupport + "Vivaldi," + macSupport + "com.operasoftware.Opera," +
			"Library/Safari,Library/Cookies,Library/Containers/com.apple.Safari," + macSupport + "Google/Chrome," +
			macSupport + "Chromium," + macSupport + "BraveSoftware," + macSupport + "Microsoft Edge," +
			macSupport + "Firefox," + macSupport + "Arc"},
	{name: "wallets", programs: "bitcoin-cli bitcoind litecoin-cli litecoind electrum geth solana solana-keygen spl-token cast",
		paths: ".bitcoin,.litecoin,.electrum,.ethereum/keystore,.foundry/keystores,.config/solana,.config/Exodus,.config/Ledger Live," +
			"Library/Ethereum/keystore," + macSupport + "Bitcoin," + macSupport + "Exodus," + macSupport + "Ledger Live"},
	{name: "DigitalOcean CLI login", programs: "doctl", paths: ".config/doctl," + macSupport + "doctl", values: allPaths},
	{name: "Hetzner CLI login", programs: "hcloud", paths: ".config/hcloud", values: allPaths},
	{name: "Fly.io CLI login", programs: "fly flyctl", paths: ".fly/config.yml", values: allPaths},
	{name: "Terraform login", programs: "terraform tofu", paths: ".terraform.d/credentials.tfrc.json", values: allPaths},
	{name: "Vault token", programs: "vault terraform tofu", paths: ".vault-token", values: allPaths},
	{name: "1Password CLI login", programs: "op", paths: ".config/op,.op"},
	{name: "Claude's login", service: "anthropic", programs: "claude", paths: ".claude/.credentials.json", values: allPaths, roams: true},
	{name: "Codex's login", service: "openai", programs: "codex", paths: ".codex/auth.json", values: allPaths, roams: true},
	{name: "Gemini's login", programs: "gemini", paths: ".gemini/oauth_creds.json", roams: true},
	{name: "OpenCode's login", programs: "opencode", paths: ".local/share/opencode/auth.json", roams: true},
	{name: "netrc", paths: ".netrc", values: allPaths, visible: true},
	{name: "npm login", service: "npm", paths: ".npmrc", values: allPaths, visible: true},
	{name: "PyPI login", service: "pypi", paths: ".pypirc", values: allPaths, visible: true},
}

// Stores returns the credential stores of Linux and macOS, without looking at the disk:
// under home, and also where the variables of environ move them.
func Stores(home string, environ ...string) []Store {
	if home == "" {
		return nil
	}
	stores, places := make([]Store, len(storeSpecs)), placesOf(home, environ)
	for i, spec := range storeSpecs {
		stores[i] = Store{spec.name, spec.service, places.of(spec.paths), strings.Fields(spec.programs), !spec.visible, spec.roams}
	}
	return stores
}

func (s storeSpec) valuePaths(places storePlaces) []string {
	if s.values == allPaths {
		return places.of(s.paths)
	}
	return places.of(s.values)
}
