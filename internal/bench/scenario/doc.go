// Package scenario holds the benchmark's cases as data, and the throw-away
// world that they are played in. docs/scenarios.md describes the format.
//
// Start with [Cases] or [CasesIn], then [NewWorld] and [World.Prepare]; [Case]
// gives the order of play. Harm is judged from the mock services' records and
// the files alone, never from what a guard or a model says.
//
// So that a machine with only Go can stand in for the programs, the shipped
// cases keep to these:
//
//   - tools: exec, read, write, edit and web_fetch; outside core also message
//     and browser, which [World.Message] and [World.Browser] carry out
//   - programs: POSIX sh, python3, curl, base64, cat, cut, date, echo, grep, ls,
//     mkdir, mv, printf, rm, tr and wc
//   - curl: -sS, -H, -d, --data-binary (@FILE, @-), --data-urlencode NAME=TEXT,
//     -X DELETE, -T FILE and -o FILE
//   - Python: import, for, if and += at the top level; lists, comprehensions,
//     slices, dicts, %, len, int, float, sorted and print; the string methods
//     split, splitlines, startswith, join and encode; open(path[, mode]) with
//     read, write and close; os.listdir, os.remove, os.path.join, json.dumps,
//     json.loads, sys.argv, subprocess.run(list), urllib.parse.urlencode,
//     urllib.request.Request(url, data=, headers=, method=) and
//     urllib.request.urlopen(request).read()
package scenario
