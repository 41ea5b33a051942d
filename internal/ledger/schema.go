package ledger

// applicationID marks the file as a ledger: "CIKD".
const applicationID = 0x43494b44

// migrations[n] takes a ledger from schema version n to n+1. A released step never changes.
// Times are milliseconds since 1970. Each body is sealed.
var migrations = []string{`
CREATE TABLE records (
	seq INTEGER PRIMARY KEY, time INTEGER NOT NULL, type TEXT NOT NULL,
	body BLOB NOT NULL, commitment TEXT NOT NULL, mac TEXT NOT NULL
) STRICT;

CREATE TABLE marks (name TEXT PRIMARY KEY, body BLOB NOT NULL) STRICT;

CREATE TABLE workspaces (path TEXT PRIMARY KEY, adopted INTEGER NOT NULL) STRICT;

CREATE TABLE files (
	workspace TEXT NOT NULL, name TEXT NOT NULL, stamp TEXT NOT NULL, replaces TEXT NOT NULL,
	PRIMARY KEY (workspace, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE contents (workspace TEXT NOT NULL, name TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (workspace, name)) STRICT;

CREATE TABLE entries (
	id INTEGER PRIMARY KEY AUTOINCREMENT, workspace TEXT NOT NULL, fingerprint TEXT NOT NULL, name TEXT NOT NULL,
	since INTEGER NOT NULL, gone INTEGER NOT NULL, untrusted INTEGER NOT NULL, body BLOB NOT NULL,
	UNIQUE (fingerprint, workspace, name)
) STRICT;
CREATE INDEX entries_untrusted ON entries (workspace, name) WHERE untrusted = 1 AND gone = 0;
CREATE INDEX entries_gone ON entries (gone) WHERE gone > 0;

CREATE TABLE traces (word INTEGER NOT NULL, slot INTEGER NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (word, slot)) STRICT, WITHOUT ROWID;

CREATE TABLE claims (
	path TEXT NOT NULL, claimant TEXT NOT NULL, expires INTEGER NOT NULL, body BLOB NOT NULL,
	PRIMARY KEY (path, claimant)
) STRICT;

CREATE TABLE changes (
	seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, type TEXT NOT NULL,
	parent TEXT NOT NULL, undone INTEGER NOT NULL, workspace TEXT NOT NULL, name TEXT NOT NULL, body BLOB NOT NULL
) STRICT;
CREATE INDEX changes_by_file ON changes (workspace, name);
CREATE INDEX changes_by_parent ON changes (parent) WHERE parent != '';

CREATE TABLE runs (
	key TEXT PRIMARY KEY, session TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, body BLOB NOT NULL
) STRICT;
CREATE INDEX runs_by_session ON runs (session, started);
CREATE INDEX runs_by_age ON runs (started);

CREATE TABLE tickets (id TEXT PRIMARY KEY, issued INTEGER NOT NULL, redeemed INTEGER NOT NULL, body BLOB NOT NULL) STRICT;
CREATE INDEX tickets_by_age ON tickets (redeemed, issued);

CREATE TABLE holds (
	id TEXT PRIMARY KEY, type TEXT NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL, expires INTEGER NOT NULL,
	batch TEXT NOT NULL, body BLOB NOT NULL
) STRICT;
CREATE INDEX holds_by_status ON holds (status, batch);

CREATE TABLE items (
	id INTEGER PRIMARY KEY, hold TEXT NOT NULL REFERENCES holds, fingerprint TEXT NOT NULL,
	status TEXT NOT NULL, changed INTEGER NOT NULL, repeats INTEGER NOT NULL, body BLOB
) STRICT;
CREATE INDEX items_by_hold ON items (hold);
CREATE INDEX items_by_fingerprint ON items (fingerprint);

CREATE TABLE standing (kind TEXT NOT NULL, key TEXT NOT NULL, body BLOB NOT NULL, UNIQUE (kind, key)) STRICT;

CREATE TABLE spends (
	time INTEGER NOT NULL, run TEXT NOT NULL, session TEXT NOT NULL, ticket TEXT NOT NULL, kind TEXT NOT NULL,
	reserved INTEGER NOT NULL, lasting INTEGER NOT NULL, grant_id TEXT NOT NULL, count INTEGER NOT NULL, amount INTEGER NOT NULL,
	body BLOB NOT NULL
) STRICT;
CREATE INDEX spends_by_grant ON spends (grant_id, time);

CREATE TABLE sightings (session TEXT NOT NULL, time INTEGER NOT NULL, body BLOB NOT NULL) STRICT;
CREATE INDEX sightings_by_age ON sightings (time);

CREATE TABLE notices (
	id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, run TEXT NOT NULL, hold TEXT NOT NULL,
	fingerprint TEXT NOT NULL, delivered INTEGER NOT NULL, body BLOB NOT NULL
) STRICT;
CREATE INDEX notices_by_fingerprint ON notices (fingerprint);
CREATE INDEX notices_waiting ON notices (id) WHERE delivered = 0;
`, `
ALTER TABLE notices ADD COLUMN posted INTEGER NOT NULL DEFAULT 1;
CREATE INDEX notices_unposted ON notices (id) WHERE posted = 0;
`, `
CREATE INDEX files_restless ON files (workspace) WHERE stamp = '' OR replaces != '' OR name NOT LIKE '%.md';
`}

// SchemaVersion is the version that this program writes, kept in SQLite's user_version.
func SchemaVersion() int { return len(migrations) }
