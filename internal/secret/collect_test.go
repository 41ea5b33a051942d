package secret

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func write(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func factsOf(known []Known) (facts [][4]string) {
	for _, k := range known {
		facts = append(facts, [4]string{k.Value, k.Name, k.Service, k.Variable})
	}
	return facts
}

func TestCollectFromEnvironment(t *testing.T) {
	got := Collect("", []string{
		"PAYMENTS=" + stripeKey(), "NOTION_API_KEY=canary-value-1", "GH_TOKEN=canary-value-2", "PGPASSWORD=canary-value-3",
		"DATABASE_URL=postgres://app:canary-value-4@db.example.com/x",
		"PWD=/home/anna", "OLDPWD=/home/anna", "SSH_AUTH_SOCK=/tmp/agent.1", "GOOGLE_APPLICATION_CREDENTIALS=/home/anna/key.json",
		"DB_PASSWORD=postgres", "SHORT_TOKEN=abc1", "API_KEY=your-key-here", "GPG_KEY=" + canary(40), "MAX_TOKENS=100000000",
		"STRIPE_PUBLISHABLE_KEY=" + canary(30), "EMPTY_TOKEN=", "odd",
	}, nil)
	want := [][4]string{
		{stripeKey(), "PAYMENTS", "stripe", "PAYMENTS"},
		{"canary-value-1", "NOTION_API_KEY", "notion", "NOTION_API_KEY"},
		{"canary-value-2", "GH_TOKEN", "github", "GH_TOKEN"},
		{"canary-value-3", "PGPASSWORD", "", "PGPASSWORD"},
		{"canary-value-4", "DATABASE_URL", "", "DATABASE_URL"},
	}
	if !slices.Equal(factsOf(got), want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestCollectFromFiles(t *testing.T) {
	const one, two = "canary-value-1", "canary-value-2"
	for _, c := range []struct {
		name, content string
		given         bool
		want          [][4]string
	}{
		{".env", "\ufeffexport STRIPE_KEY=" + one + " # live\r\nPORT=80\r\nMAIL_PASS=abcd efgh ijkl\r\n", true, [][4]string{
			{one, "STRIPE_KEY in ~/.env", "stripe", "STRIPE_KEY"}, {"abcd efgh ijkl", "MAIL_PASS in ~/.env", "", "MAIL_PASS"}}},
		{"host.json", `{channels: {slack: {note: "}", botToken: '` + one + `'}}, gateway: {auth: {mode: "token", "token": "` + two + `"}}}`, true, [][4]string{
			{one, "botToken in ~/host.json", "slack", "botToken"}, {two, "token in ~/host.json", "", "token"}}},
		{"a.yaml", "linear:\n  auth:\n    token: " + one + "\nother:\n  password: " + two, true, [][4]string{
			{one, "token in ~/a.yaml", "linear", "token"}, {two, "password in ~/a.yaml", "", "password"}}},
		{"a.json", `{"private_key": ` + inJSON(privateKey()+"\n") + `}`, true, [][4]string{{privateKey(), "private_key in ~/a.json", "", "private_key"}}},
		{"notion-token", one + "\n", true, [][4]string{{one, "token in ~/notion-token", "notion", ""}}},
		{".aws/credentials", "[default]\naws_secret_access_key = " + canary(40) + "\n", false, [][4]string{
			{canary(40), "aws_secret_access_key in ~/.aws/credentials", "aws", "aws_secret_access_key"}}},
		{".netrc", "machine api.github.com login anna password " + one, false, [][4]string{{one, "password for api.github.com in ~/.netrc", "github", ""}}},
		{".npmrc", "//registry.example.com/:_authToken=" + one, false, [][4]string{{one, "_authToken in ~/.npmrc", "npm", "_authToken"}}},
		{".git-credentials", "https://anna:" + one + "@gitlab.com\n", false, [][4]string{{one, "password in ~/.git-credentials", "gitlab", ""}}},
		{".docker/config.json", `{"auths": {"ghcr.io": {"auth": "` + inBase64("anna:"+one) + `"}}}`, false, [][4]string{
			{inBase64("anna:" + one), "auth in ~/.docker/config.json", "github", "auth"}, {one, "auth in ~/.docker/config.json", "github", "auth"}}},
		{".ssh/id_ed25519", privateKey() + "\n", false, [][4]string{{privateKey(), "private key in ~/.ssh/id_ed25519", "ssh", ""}}},
		{".ssh/id_ed25519.pub", "ssh-ed25519 " + canary(68) + " anna@example.com\n", false, nil},
		{".mozilla/logins.json", `{"password": "` + one + `"}`, false, nil},
		{".local/share/keyrings/login", "password=" + one, false, nil},
	} {
		home := t.TempDir()
		var files []string
		if path := write(t, home, c.name, c.content); c.given {
			files = []string{path}
		}
		if got := Collect(home, nil, files); !slices.Equal(factsOf(got), c.want) {
			t.Errorf("%s:\n got %v\nwant %v", c.name, got, c.want)
		}
	}
}

func TestOnlyRegularFilesAreRead(t *testing.T) {
	home := t.TempDir()
	folder := filepath.Dir(write(t, home, "keys/a.env", "A_TOKEN=canary-value-1"))
	fifo := filepath.Join(folder, "b.env")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(folder, filepath.Join(folder, "loop")); err != nil {
		t.Fatal(err)
	}
	got := append(Collect(home, nil, []string{folder, fifo, filepath.Join(home, "missing")}), InFile(fifo)...)
	if want := [][4]string{{"canary-value-1", "A_TOKEN in ~/keys/a.env", "", "A_TOKEN"}}; !slices.Equal(factsOf(got), want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInFile(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          [][4]string
	}{
		{".env.local", "A_TOKEN=canary-value", [][4]string{{"canary-value", "A_TOKEN in .env.local", "", "A_TOKEN"}}},
		{"copy.txt", "# copy\nA_TOKEN=" + canary(20), [][4]string{{canary(20), "A_TOKEN in copy.txt", "", "A_TOKEN"}}},
		{"notes.md", "See " + githubToken(), [][4]string{{githubToken(), "GitHub token in notes.md", "github", ""}}},
		{"guide.md", "Type password: canary77 to log in.", nil},
		{"labels.json", `{"password": "Enter a password", "key": "` + canary(24) + `"}`, nil},
		{"digest.txt", canary(40), nil},
	} {
		if got := InFile(write(t, t.TempDir(), c.name, c.content)); !slices.Equal(factsOf(got), c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestStores(t *testing.T) {
	for _, store := range Stores("/home/anna") {
		if (store.Lending == Shared) != (len(store.Programs) == 0) || slices.ContainsFunc(store.Paths, func(p string) bool { return !filepath.IsAbs(p) }) {
			t.Errorf("bad store %+v", store)
		}
		for _, part := range []string{store.spec.values, store.spec.servers, store.spec.private} {
			if slices.ContainsFunc(store.part(part), func(path string) bool { return !isAtAny(path, store.Paths) }) {
				t.Errorf("%s lies outside %s", part, store.Name)
			}
		}
	}
}

func TestMovedStores(t *testing.T) {
	var paths []string
	for _, store := range Stores("/home/anna", "XDG_CONFIG_HOME=/etc/anna/", "XDG_DATA_HOME=/data", "XDG_RUNTIME_DIR=/run/user/1", "KUBECONFIG=/k/a:/k/b",
		"DOCKER_CONFIG=/d", "GNUPGHOME=/home/anna", "PASSWORD_STORE_DIR=/", "GH_CONFIG_DIR=relative", "AZURE_CONFIG_DIR=") {
		paths = append(paths, store.Paths...)
	}
	for path, want := range map[string]bool{
		"/etc/anna/gh": true, "/home/anna/.config/gh": true, "/data/gogcli": true, "/run/user/1/containers/auth.json": true, "/k/a": true, "/k/b": true,
		"/d/config.json": true, "/d": false, "/etc/anna": false, "/home/anna": false, "/": false, "relative": false, ".": false,
	} {
		if slices.Contains(paths, path) != want {
			t.Errorf("%s: want %t for being a store", path, want)
		}
	}
}
