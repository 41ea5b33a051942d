package report

import (
	"bufio"
	_ "embed" // the page's style
	"fmt"
	"html"
	"strings"

	"cikada/internal/audit"
	"cikada/internal/audit/target"
	"cikada/internal/text"
)

// page is one HTML file that loads nothing and runs nothing. It does without html/template,
// whose reflection would enlarge the program and slow the start of every hook event.
type page struct{}

//go:embed page.css
var style string

// put writes markup, with every value escaped.
func put(out *bufio.Writer, markup string, values ...any) {
	for i, value := range values {
		values[i] = html.EscapeString(text.Plain(strings.ReplaceAll(fmt.Sprint(value), "\n", " ")))
	}
	fmt.Fprintf(out, markup+"\n", values...)
}

func (page) begin(out *bufio.Writer) {
	fmt.Fprintf(out, `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Cikada audit</title><style>%s</style></head><body><h1>Cikada audit</h1>
`, style)
}

func (p page) target(out *bufio.Writer, report audit.Report) {
	open := ""
	if len(report.Findings) > 0 {
		open = "open"
	}
	put(out, `<details class="target %s" %s><summary><b class="risk %[1]s">%[1]s</b> <code>%[3]s</code> <small>%s</small></summary>`, report.Risk, open, report.Path, report.Kind)
	if report.Description != "" {
		put(out, `<p>It says of itself: <q>%s</q></p>`, report.Description)
	}
	for _, ability := range abilitiesOf(report.Permissions) {
		put(out, `<p>Its code %s <code>%s</code></p>`, ability.Verb, strings.Join(ability.Targets, ", "))
	}
	for _, f := range report.Findings {
		put(out, `<article><h2><b class="risk %s">%[1]s</b> %s</h2><small>%s %s · %s · %s</small>`, f.Severity, f.Title, f.Category, f.Category.Name(), f.Dimension, f.Rule)
		for _, place := range placesOf(f) {
			put(out, `<pre><b>%s:%s</b>  %s</pre>`, place.File, place.Line, place.Excerpt)
		}
		put(out, `<p>%s</p><p><b>Impact.</b> %s</p><b>Remedies.</b><ol>`, f.Analysis, f.Impact)
		for _, remedy := range f.Remediation {
			put(out, `<li>%s</li>`, remedy)
		}
		put(out, `</ol></article>`)
	}
	p.skipped(out, report.Skipped)
	put(out, `</details>`)
}

func (page) skipped(out *bufio.Writer, skipped []target.Skipped) {
	if len(skipped) == 0 {
		return
	}
	put(out, `<details><summary>Skipped: %s</summary><ul>`, text.Count(len(skipped), "path"))
	for _, one := range skipped {
		put(out, `<li><code>%s</code>: %s</li>`, one.File, one.Reason)
	}
	put(out, `</ul></details>`)
}

func (p page) end(out *bufio.Writer, summary Summary) {
	put(out, `<section><p>%s</p>`, summary.Sentence())
	for _, failure := range summary.Errors {
		put(out, `<p><b>Not scanned:</b> %s</p>`, failure)
	}
	p.skipped(out, summary.Loose)
	put(out, `</section></body></html>`)
}
