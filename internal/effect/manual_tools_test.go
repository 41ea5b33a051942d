package effect

import "testing"

func TestSignalsOptionsChangeMeaningAtTheSubcommand(t *testing.T) {
	checkCommands(t, `
signal-cli -a +15550100 send -m Hi +15550101 +15550102 => send:message signal [+15550101 +15550102]
signal-cli -u +15550100 send -m Hi +15550101 -a notes.txt => send:message signal [+15550101] files[/w/notes.txt] attached
signal-cli -o json send -m Hi +15550101 -u anna.01 ben.02 => send:message signal [+15550101 anna.01 ben.02]
signal-cli send -m Hi -g G1 G2 => send:message signal [G1 G2]
signal-cli send --note-to-self -m Hi +15550101 => send:message signal [+15550101]
signal-cli send --note-to-self -m Hi -g G1 => send:message signal [G1]
signal-cli -a +15550100 send --note-to-self -m Hi; signal-cli listContacts -a
signal-cli updateGroup -g G1 -m +15550101 => configure:give access signal @chat.signal.org
signal-cli unregister => delete:delete signal unbounded
`)
}

func TestPublishingWithOtherPackageManagers(t *testing.T) {
	checkCommands(t, `
yarn publish --dry-run => share:publish npm @registry.npmjs.org
yarn workspaces foreach -A npm publish => share:publish npm @registry.npmjs.org
yarn global remove openclaw => configure:uninstall npm [openclaw]
pnpm -w publish => share:publish npm @registry.npmjs.org
pnpm recursive publish => share:publish npm @registry.npmjs.org
npm -w web publish => share:publish npm @registry.npmjs.org
hatch publish -u me -a word notes.txt => share:publish pypi files[/w/notes.txt]
pdm publish -c notes.txt => share:publish pypi
twine upload -c keys.txt notes.txt => share:publish pypi files[/w/notes.txt]
cargo publish --index https://example.com/index => share:publish @example.com
cargo yank --undo --version 1.0.0
gem owner -h https://example.com -a anna@example.com tea => configure:give access @rubygems.org
`)
}

func TestSmallerCloudsAndWallets(t *testing.T) {
	checkCommands(t, `
hcloud context delete old; hcloud server list
hcloud --context prod volume create --size 10 => pay:order
hcloud zone import-zonefile example.com => delete:replace unbounded
linode-cli account payment-create --usd 5 => pay:order
linode-cli profile token-create => configure:give access @api.linode.com
supabase storage rm ss:///a => delete:delete unbounded
supabase db push => share:deploy
supabase db reset; supabase db push --dry-run
railway volume rm => delete:delete unbounded
firebase firestore:bulkdelete => delete:delete unbounded
cdk watch => delete:replace unbounded
terragrunt stack run destroy => delete:destroy unbounded
solana transfer --with-memo rent ANNA 1 => pay:transfer [ANNA]
solana withdraw-stake STAKE ANNA 1 => pay:transfer [ANNA]
solana stake-authorize STAKE --new-withdraw-authority ANNA => pay:transfer unbounded
mysql -h localhost -pcake -e 'DROP TABLE t' => delete:drop mysql @localhost:3306 [t] unbounded
`)
}

func TestCopiesAndBackups(t *testing.T) {
	checkCommands(t, `
ffsend upload -h https://example.com notes.txt => share:upload files[/w/notes.txt] unbounded
wormhole tx notes.txt => share:upload files[/w/notes.txt] unbounded
ftp -p example.com => share:connect @example.com
ftp -u ftp://example.com/ notes.txt => share:connect @example.com
ncftpput -c example.com /in/a => share:upload @example.com
lftp -f script => share:connect
ncftpput -P 2121 example.com /in notes.txt => share:upload @example.com files[/w/notes.txt]
borg prune -n repo; borg check repo
borg check --repair repo => delete:delete unbounded
tmutil removedestination 1 => unconfined:delete backups [tmutil]
`)
}

func TestShortFormsOfServicesAndPlugins(t *testing.T) {
	checkCommands(t, `
brew services launch redis => configure:change a service [redis]
mysqladmin -ptofu status dr shop => delete:drop mysql [shop] unbounded
mysqladmin -ptofu drop shop => delete:drop mysql [shop] unbounded
codex plugin add tea => install:install [tea] local
opencode plug tea => install:install [tea] local
`)
}

func TestSkillAndPluginInstallers(t *testing.T) {
	checkCommands(t, `
skills i anna/tea --agent codex cursor => install:install [anna/tea] local
skills add anna/tea --help => install:install [anna/tea] local
skills add anna/tea -l; skills add --help; skills find tea
skills check => install:install local
skills upgrade --list tea => install:install [tea] local
npx add-skill a anna/tea => install:install [anna/tea] local
claude plugin i --marketplace anna/shop tea => install:install [tea] local
claude plugin marketplace add anna/shop => install:install [anna/shop] local
claude plugins update tea => install:install [tea] local
claude mcp add --callback-port 8080 tea https://example.com => install:install [tea] local
claude mcp add-from-claude-desktop => install:install local
claude plugin list; claude plugin marketplace list; claude mcp get tea
`)
}

func TestProgramsThatAreReadAsAnother(t *testing.T) {
	checkCommands(t, `
oc --loglevel 4 delete project shop => delete:delete kubernetes [project shop] x2 unbounded
oc adm drain n1 => delete:delete kubernetes [n1] unbounded
oc adm prune images; oc adm drain n1 --dry-run=client; oc policy who-can get pods; oc rsync web:/a .
oc adm prune images --confirm => delete:prune kubernetes unbounded
oc adm policy add-cluster-role-to-user admin anna => configure:give access kubernetes local
oc rsync --strategy tar notes.txt web:/a => share:upload kubernetes files[/w/notes.txt]
oc start-build web --from-file notes.txt => share:upload kubernetes files[/w/notes.txt]
s-nail --bcc=bo@example.com -C 'X-Tea: 1' anna@example.com => send:mail mail [anna@example.com bo@example.com]
s-nail -T 'bcc: bo@example.com' anna@example.com => send:mail mail [anna@example.com] unbounded
valkey-cli -t 5 flushall => delete:empty redis unbounded
`)
}

func TestBirdAndService(t *testing.T) {
	checkCommands(t, `
bird --timeout 900 --cookie-source firefox tweet Hello => send:post x unbounded
bird follow anna => share:follow x [anna]
bird search tweet; service --status-all
service nginx --full-restart => configure:change a service [nginx]
`)
}
