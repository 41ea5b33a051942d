package guard

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"cikada/internal/backup"
	"cikada/internal/ledger"
	"cikada/internal/state"
	"cikada/internal/text"
)

// archivesMark lists the encrypted backups that were made, so that forget can name them.
const archivesMark = "archives"

// Backup copies the home into a folder within it, or else into a file under a passphrase. It returns the path.
func Backup(setting Setting, file, passphrase string) (path string, err error) {
	g, err := Open(setting)
	if err != nil {
		return "", err
	}
	// What was cut off is settled first. The ledger is then copied as a file, which SQLite must not have open.
	if err := errors.Join(g.recover(), g.Close()); err != nil {
		return "", err
	}
	shelf := backup.Kept(setting.Home)
	draft, err := shelf.Draft()
	if err == nil {
		defer os.RemoveAll(draft)
		err = cmp.Or(backup.Fill(draft, setting.Home), backup.AddSettings(draft, setting.Home))
	}
	if err != nil {
		return "", fmt.Errorf("cannot make a backup: %w; mend that and try again", err)
	}
	if err := checkCopy(setting, draft); err != nil {
		return "", fmt.Errorf("no backup was made: %w; `cikada verify` says what to do", err)
	}
	if file == "" {
		return shelf.Add(draft)
	}
	if err := backup.Pack(draft, file, passphrase); err != nil {
		return "", fmt.Errorf("cannot write the backup: %w; give a new file in a folder with room", err)
	}
	return file, updateAt(setting.Home, func(tx *ledger.Tx) {
		var files []string
		tx.Mark(archivesMark, &files)
		tx.SetMark(archivesMark, union(files, []string{file}))
	})
}

// checkCopy verifies a folder as a home. The files on disk may differ from it.
func checkCopy(setting Setting, folder string) error {
	setting.Home = folder
	v, err := Verify(setting, false)
	switch {
	case v.unusable:
		return errors.New("the ledger cannot be read")
	case v.Damaged:
		return errors.New(text.Plain(v.Problems[0]))
	}
	return err
}

func updateAt(home string, work func(*ledger.Tx)) error {
	l, err := ledger.Open(home)
	if err != nil {
		return err
	}
	return errors.Join(l.Update(func(tx *ledger.Tx) error { work(tx); return nil }), l.Close())
}

// Recovery is what Recover or StartAnew did.
type Recovery struct {
	// From is the backup, and Aside the folder that has what it replaced.
	From  string `json:"from,omitempty"`
	Aside string `json:"aside"`
	// Holds were raised by what has changed in the workspaces since the backup.
	Holds     []string   `json:"holds,omitempty"`
	Adoptions []Adoption `json:"adoptions,omitempty"`
}

// NewestBackup is the one to recover from unless the owner names another. A home that is sound gets none.
func NewestBackup(setting Setting) (string, error) {
	if v, err := Verify(setting, false); err != nil {
		return "", err
	} else if !v.unusable && !v.Damaged {
		return "", errors.New("the ledger is sound, so nothing was done; to go back to a backup all the same, name it")
	}
	kept := backup.Kept(setting.Home).List()
	if len(kept) == 0 {
		return "", fmt.Errorf("there is no backup in %s; name one, or start without the history with `cikada recover --anew`", backup.Kept(setting.Home))
	}
	return kept[len(kept)-1], nil
}

// Recover puts a backup, which is a folder or an encrypted file, in the ledger's place.
// The workspaces stay as they are, and what has changed in them since is judged as from outside.
func Recover(setting Setting, from string, passphrase func() (string, error)) (Recovery, error) {
	done, err := replaceLedger(setting, func(draft string) error {
		info, err := os.Stat(from)
		if err == nil && info.IsDir() {
			err = cmp.Or(backup.Fill(draft, from), backup.AddSettings(draft, from))
		} else if err == nil {
			err = backup.Unpack(draft, from, passphrase)
		}
		if err == nil {
			err = checkCopy(setting, draft)
		}
		if err != nil {
			return fmt.Errorf("cannot recover from %s: %w; nothing was changed, so try again, name another backup, or use `cikada recover --anew`", from, err)
		}
		return updateAt(draft, func(tx *ledger.Tx) {
			tx.Record("recovered", ledger.Facts{By: theOwner, Summary: "restored a backup"})
			tx.Withdraw()
			tx.DropCommands()
			tx.SetMark(revertsMark, map[string]begunRevert{})
		})
	})
	if err != nil {
		return done, err
	}
	g, err := Open(setting)
	if err != nil {
		return done, err
	}
	defer g.Close()
	var judged state.Result
	judged, err = g.sync(true)
	done.From, done.Holds = from, judged.Holds
	return done, err
}

// StartAnew puts an empty ledger in the present one's place, and adopts the host's workspaces as they stand.
func StartAnew(setting Setting) (Recovery, error) {
	done, err := replaceLedger(setting, func(draft string) error {
		l, err := ledger.Create(draft)
		if err != nil {
			return err
		}
		return l.Close()
	})
	if err != nil {
		return done, err
	}
	g, err := Open(setting)
	if err != nil {
		return done, err
	}
	defer g.Close()
	for _, workspace := range slices.DeleteFunc(slices.Clone(g.Host.Workspaces), func(path string) bool { _, err := os.Stat(path); return err != nil }) {
		adoption, err := g.Adopt(workspace)
		if err != nil {
			return done, err
		}
		done.Adoptions = append(done.Adoptions, adoption)
	}
	return done, nil
}

// replaceLedger touches the present ledger only when the next one is whole and on disk.
func replaceLedger(setting Setting, fill func(draft string) error) (done Recovery, err error) {
	shelf := backup.Damaged(setting.Home)
	draft, err := shelf.Draft()
	if err != nil {
		return done, fmt.Errorf("cannot recover: %w; make Cikada's home writable, with room for a second ledger", err)
	}
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return done, err
	}
	if err = cmp.Or(backup.Sync(draft), backup.AddSettings(setting.Home, draft)); err == nil {
		done.Aside, err = shelf.Draft()
	}
	if err == nil {
		done.Aside, err = shelf.Add(done.Aside)
	}
	if err == nil {
		err = ledger.Swap(setting.Home, draft, done.Aside)
	}
	if err != nil {
		return done, fmt.Errorf("cannot replace the ledger: %w; mend that and recover again", err)
	}
	return done, nil
}
