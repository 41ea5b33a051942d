package report

import (
	"bufio"
	"encoding/json"
	"fmt"

	"cikada/internal/audit"
)

// list writes the elements of a JSON array, one on a line.
type list struct{ comma string }

func (l *list) add(out *bufio.Writer, element any) {
	fmt.Fprintf(out, "%s\n%s", l.comma, encode(element))
	l.comma = ","
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // reports hold only strings and numbers
	return data
}

type jsonFormat struct{ list }

func (*jsonFormat) begin(out *bufio.Writer) { fmt.Fprint(out, `{"targets":[`) }

func (j *jsonFormat) target(out *bufio.Writer, report audit.Report) { j.add(out, report) }

func (*jsonFormat) end(out *bufio.Writer, summary Summary) {
	fmt.Fprintf(out, "\n],\"summary\":%s}\n", encode(summary))
}
