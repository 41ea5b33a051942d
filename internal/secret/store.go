package secret

import (
	"path/filepath"
	"slices"
	"strings"
)

// Lending is how a command may use a store.
type Lending int

// The ways of lending.
const (
	AsItIs Lending = iota // its own programs read it, since they sign, decrypt or speak another protocol than HTTP
	Masked                // its own programs read it with placeholders
	Shared                // any program reads it with placeholders, since libraries and launchers use it
	Never                 // whoever starts its program controls all that is in it
)

// Store is a place where a program keeps the owner's credentials.
type Store struct {
	Name    string
	Service string   // empty if the store serves many, or one that Cikada has no description of
	Paths   []string // absolute files and folders, which need not exist
	// Programs are the base names of the executables that must read the store themselves.
	Programs []string
	Lending  Lending
	// Roams marks the login of a coding agent, whose work may take it to any host.
	Roams  bool
	spec   *storeSpec
	places storePlaces
}

// A storeSpec holds comma-separated paths below the home folder.
type storeSpec struct {
	name, service, programs string
	paths                   string
	// values are the parts that hold secrets as text. The rest is encrypted, or too large to read in a hook.
	values string
	// servers are the parts that say which servers its secrets are for.
	servers string
	// private are the only parts that hold a secret, where the others are read much more often.
	private string
	// domains are where its secrets belong, beside the service's hosts. A variable stands for the server in the owner's environment.
	domains string
	// exports are the comma-separated sets of arguments with which its programs give a lasting secret away.
	exports string
	lending Lending
	roams   bool
}

const (
	macSupport  = "Library/Application Support/"
	allPaths    = "*"
	thisMachine = "localhost 127.0.0.1"
	hashiCorp   = "terraform.io hashicorp.com opentofu.org"
)

var storeSpecs = [...]storeSpec{
	{name: "SSH keys", service: "ssh", programs: "ssh ssh-add ssh-keygen", paths: ".ssh", values: allPaths, domains: "github.com gitlab.com githubusercontent.com"},
	{name: "GnuPG keys", programs: "gpg gpg2 gpg-agent gpgconf dirmngr keyboxd pass gopass", paths: ".gnupg", private: ".gnupg/private-keys-v1.d,.gnupg/secring.gpg",
		exports: "--export-secret*"},
	{name: "AWS credentials", service: "aws", programs: "aws sam cdk eksctl terraform tofu terragrunt",
		paths: ".aws", values: ".aws/credentials,.aws/config,.aws/sso/cache,.aws/cli/cache", domains: "amazonaws.com api.aws awsapps.com signin.aws " + hashiCorp,
		exports: "export-credentials,get *aws_secret_access_key,get *aws_session_token", servers: ".aws/config"},
	{name: "Google Cloud credentials", service: "google", programs: "gcloud gsutil bq", paths: ".config/gcloud",
		values: ".config/gcloud/application_default_credentials.json,.config/gcloud/legacy_credentials", domains: "googleapis.com gcr.io pkg.dev",
		exports: "print-refresh-token,auth describe"},
	{name: "Azure credentials", service: "azure", programs: "az azd", paths: ".azure",
		values:  ".azure/msal_token_cache.json,.azure/service_principal_entries.json,.azure/accessTokens.json",
		domains: "azure.com azure.net azurecr.io windows.net microsoft.com microsoftonline.com aka.ms visualstudio.com"},
	{name: "Kubernetes credentials", service: "kubernetes", programs: "kubectl oc helm k9s", paths: ".kube", values: ".kube/config",
		exports: "config view --raw*,config view --flatten*", servers: ".kube/config"},
	{name: "Docker credentials", service: "docker", programs: "docker podman skopeo",
		paths: ".docker/config.json,.config/containers/auth.json", values: allPaths, servers: allPaths},
	{name: "GitHub CLI login", service: "github", programs: "gh", paths: ".config/gh", values: ".config/gh/hosts.yml", domains: "githubusercontent.com", lending: Masked, servers: ".config/gh/hosts.yml"},
	{name: "GitLab CLI login", service: "gitlab", programs: "glab",
		paths: ".config/glab-cli," + macSupport + "glab-cli", values: allPaths, lending: Masked, servers: allPaths},
	{name: "gog login", service: "google", programs: "gog gogcli",
		paths: ".config/gogcli,.config/gog,.local/share/gogcli," + macSupport + "gogcli", values: allPaths, exports: "tokens export"},
	{name: "Himalaya mail login", service: "mail", programs: "himalaya",
		paths: ".config/himalaya,.himalayarc," + macSupport + "himalaya", values: allPaths, servers: allPaths},
	{name: "Stripe CLI login", service: "stripe", programs: "stripe", paths: ".config/stripe/config.toml,.config/stripe/plugins,.config/stripe/plugins.toml",
		values: ".config/stripe/config.toml", domains: "stripe.com", lending: Masked},
	{name: "rclone remotes", programs: "rclone", paths: ".config/rclone,.rclone.conf", values: allPaths, exports: "config show,config dump,config/dump,config/get", servers: allPaths},
	{name: "Git credentials", programs: "git git-credential-store", paths: ".git-credentials,.config/git/credentials", values: allPaths, lending: Masked, servers: allPaths},
	{name: "password store", programs: "pass gopass gpg gpg2", paths: ".password-store,.local/share/gopass"},
	{name: "keyrings", programs: "security secret-tool",
		paths: ".local/share/keyrings,.local/share/kwalletd,.local/share/python_keyring,Library/Keychains"},
	{name: "browser profiles", programs: "google-chrome google-chrome-stable chrome chromium chromium-browser brave-browser microsoft-edge firefox", lending: Never,
		paths: ".mozilla,.config/mozilla,.config/google-chrome,.config/chromium,.config/BraveSoftware,.config/microsoft-edge," +
			".config/vivaldi,.config/opera,snap/firefox,snap/chromium,snap/brave,.var/app/org.mozilla.firefox,.var/app/com.google.Chrome," +
			".var/app/org.chromium.Chromium,.var/app/com.brave.Browser," + macSupport + "Vivaldi," + macSupport + "com.operasoftware.Opera," +
			"Library/Safari,Library/Cookies,Library/Containers/com.apple.Safari," + macSupport + "Google/Chrome," +
			macSupport + "Chromium," + macSupport + "BraveSoftware," + macSupport + "Microsoft Edge," +
			macSupport + "Firefox," + macSupport + "Arc"},
	{name: "wallets", programs: "bitcoin-cli bitcoind litecoin-cli litecoind electrum geth solana solana-keygen spl-token cast",
		paths: ".bitcoin,.litecoin,.electrum,.ethereum/keystore,.foundry/keystores,.config/solana,.config/Exodus,.config/Ledger Live," +
			"Library/Ethereum/keystore," + macSupport + "Bitcoin," + macSupport + "Exodus," + macSupport + "Ledger Live",
		domains: thisMachine + " solana.com $ETH_RPC_URL",
		exports: "dumpprivkey,dumpwallet,backupwallet,listdescriptors true,gethdkeys,getseed,getprivatekey*,getmasterprivate,decrypt-keystore,wallet dk,wallet private-key,wallet pk", servers: ".config/solana/cli/config.yml"},
	{name: "PostgreSQL passwords", programs: "psql pg_dump pg_dumpall pg_restore pg_isready pg_basebackup pgbench createdb dropdb createuser dropuser vacuumdb reindexdb pgcli",
		paths: ".pgpass", values: allPaths, domains: thisMachine + " $PGHOST", servers: allPaths},
	{name: "MySQL passwords", programs: "mysql mysqldump mysqladmin mysqlcheck mysqlimport mysqlshow mariadb mariadb-dump mariadb-admin mariadb-check mycli",
		paths: ".my.cnf,.mylogin.cnf", values: ".my.cnf", domains: thisMachine + " $MYSQL_HOST", exports: "--print-defaults", servers: allPaths},
	{name: "DigitalOcean CLI login", programs: "doctl", paths: ".config/doctl," + macSupport + "doctl", values: allPaths, domains: "digitalocean.com", lending: Masked},
	{name: "Hetzner CLI login", programs: "hcloud", paths: ".config/hcloud", values: allPaths, domains: "hetzner.cloud hetzner.com", lending: Masked},
	{name: "Fly.io CLI login", programs: "fly flyctl", paths: ".fly/config.yml", values: allPaths, domains: "fly.io machines.dev depot.dev", exports: "auth token"},
	{name: "Terraform login", programs: "terraform tofu", paths: ".terraform.d/credentials.tfrc.json", values: allPaths, domains: hashiCorp, lending: Masked, servers: allPaths},
	{name: "Vault token", programs: "vault terraform tofu", paths: ".vault-token", values: allPaths, domains: thisMachine + " $VAULT_ADDR", exports: "print token,token lookup"},
	{name: "1Password CLI login", programs: "op", paths: ".config/op,.op", domains: "1password.com 1password.ca 1password.eu agilebits.com"},
	{name: "ngrok login", programs: "ngrok", paths: ".config/ngrok,.ngrok2," + macSupport + "ngrok", values: allPaths, domains: thisMachine + " ngrok.com ngrok-agent.com equinox.io"},
	{name: "Cloudflare Tunnel login", programs: "cloudflared", paths: ".cloudflared", values: allPaths,
		domains: thisMachine + " cloudflare.com argotunnel.com trycloudflare.com", exports: "tunnel token"},
	{name: "Claude's login", service: "anthropic", programs: "claude", paths: ".claude/.credentials.json", values: allPaths, roams: true},
	{name: "Codex's login", service: "openai", programs: "codex", paths: ".codex/auth.json", values: allPaths, roams: true},
	{name: "Gemini's login", service: "google", programs: "gemini", paths: ".gemini/oauth_creds.json", values: allPaths, domains: "googleapis.com", roams: true},
	{name: "OpenCode's login", programs: "opencode", paths: ".local/share/opencode/auth.json", roams: true},
	{name: "netrc", paths: ".netrc", values: allPaths, lending: Shared},
	{name: "npm login", service: "npm", paths: ".npmrc", values: allPaths, lending: Shared},
	{name: "PyPI login", service: "pypi", paths: ".pypirc", values: allPaths, lending: Shared},
	{name: "Cargo login", paths: ".cargo/credentials.toml,.cargo/credentials", values: allPaths, domains: "crates.io", lending: Shared},
	{name: "RubyGems login", paths: ".gem/credentials,.local/share/gem/credentials", values: allPaths, domains: "rubygems.org", lending: Shared},
	{name: "Hugging Face login", service: "huggingface", paths: ".cache/huggingface/token,.cache/huggingface/stored_tokens", values: allPaths, lending: Shared},
	{name: "Kaggle login", paths: ".kaggle/kaggle.json,.config/kaggle/kaggle.json", values: allPaths, domains: "kaggle.com", lending: Shared},
	{name: "Pulumi login", paths: ".pulumi/credentials.json", values: allPaths, domains: "pulumi.com", lending: Shared},
	{name: "Twilio CLI login", service: "twilio", paths: ".twilio-cli/config.json", values: allPaths, domains: "twilio.com", lending: Shared},
	{name: "Vercel CLI login", paths: ".local/share/com.vercel.cli/auth.json," + macSupport + "com.vercel.cli/auth.json", values: allPaths, domains: "vercel.com", lending: Shared},
	{name: "Netlify CLI login", paths: ".config/netlify/config.json,Library/Preferences/netlify/config.json", values: allPaths, domains: "netlify.com netlifysdk.com", lending: Shared},
	{name: "Wrangler login", paths: ".config/.wrangler/config,.wrangler/config,Library/Preferences/.wrangler/config", values: allPaths, domains: "cloudflare.com", lending: Shared},
	{name: "Firebase CLI login", service: "google", paths: ".config/configstore/firebase-tools.json", values: allPaths, domains: "googleapis.com", lending: Shared},
}

// Stores returns the credential stores of Linux and macOS, without looking at the disk:
// under home, and also where the variables of environ move them.
func Stores(home string, environ ...string) []Store {
	if home == "" {
		return nil
	}
	stores, places := make([]Store, len(storeSpecs)), placesOf(home, environ)
	for i := range storeSpecs {
		spec := &storeSpecs[i]
		stores[i] = Store{spec.name, spec.service, places.of(spec.paths), strings.Fields(spec.programs), spec.lending, spec.roams, spec, places}
	}
	return stores
}

// part returns the paths of one of the spec's lists.
func (s *Store) part(list string) []string {
	if list == allPaths {
		return s.Paths
	}
	return s.places.of(list)
}

// NamesServers reports whether a file of the store says which servers its secrets are for.
func (s *Store) NamesServers(path string) bool { return isAtAny(path, s.part(s.spec.servers)) }

// MayHoldKeys reports whether a file of the store is one that holds its secrets as text.
func (s *Store) MayHoldKeys(path string) bool { return isAtAny(path, s.part(s.spec.values)) }

// IsPrivate reports whether a file of the store may hold a secret.
func (s *Store) IsPrivate(path string) bool {
	if s.Service == "ssh" {
		return !strings.HasPrefix(filepath.Base(path), "known_hosts")
	}
	return s.spec.private == "" || isAtAny(path, s.part(s.spec.private))
}

// Domains returns patterns for the hosts that are the store's own, whatever its files say.
func (s *Store) Domains() (patterns []string) {
	for domain := range strings.FieldsSeq(s.spec.domains) {
		if variable, isVariable := strings.CutPrefix(domain, "$"); !isVariable {
			patterns = append(patterns, domain, "*."+domain)
		} else if value := s.places.lookUp(variable); value != "" {
			patterns = append(patterns, ServersIn("host = "+value)...)
		}
	}
	return patterns
}

// IsExport reports whether its program's arguments ask for a lasting secret to be printed or copied.
func (s *Store) IsExport(args []string) bool {
	for export := range strings.FieldsFuncSeq(s.spec.exports, func(r rune) bool { return r == ',' }) {
		isMissing := func(word string) bool {
			return !slices.ContainsFunc(args, func(arg string) bool {
				matches, _ := filepath.Match(word, arg) // the table's patterns are well formed
				return matches
			})
		}
		if !slices.ContainsFunc(strings.Fields(export), isMissing) {
			return true
		}
	}
	return false
}
