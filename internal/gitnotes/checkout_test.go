package gitnotes

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTrackedAgreesWithGit(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		for _, version := range []string{"2", "3", "4"} {
			dir := t.TempDir()
			script := exec.Command("sh", "-ec", `git init -q --object-format=$0 main; cd main; long=$(printf %0200d 0); mkdir -p a/$long
				touch a/$long/one a/b "a/with space" z untracked; git add a z; git -c user.name=A -c user.email=a@example.com commit -qm One
				git worktree add -q ../side; cd ../side; touch later; [ $1 = 2 ] || git add -N later; git update-index --index-version $1; git ls-files -z`, format, version)
			script.Dir, script.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
			listed, err := script.Output()
			got := slices.Sorted(maps.Keys(Tracked(dir + "/side")))
			if err != nil || len(got) < 4 || strings.Join(got, "\x00")+"\x00" != string(listed) {
				t.Fatalf("%s, version %s: got %q, want %q (%v)", format, version, got, listed, err)
			}
			// No damage may crash a supervisor.
			index, _ := os.ReadFile(filepath.Join(ownFolder(dir+"/side"), "index"))
			for cut := 12; cut < len(index); cut++ {
				indexNames(index[12:cut], uint32(version[0]-'0'), 5, 20)
			}
		}
	}
}
