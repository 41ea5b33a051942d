package guard

import (
	"cmp"
	"fmt"
	"strings"

	"cikada/internal/skill"
	"cikada/internal/text"
)

// ReportSkills words a list of skills, one a line.
func ReportSkills(skills []Skill) string {
	var lines []string
	for _, one := range skills {
		line := fmt.Sprintf("%-8s  %s", one.Status, text.Quote(one.Name))
		if extras := one.May[1:]; len(extras) > 0 {
			line += " may " + strings.Join(extras, "; ")
		}
		if one.Hold != "" {
			line += " (hold " + one.Hold + " waits)"
		}
		lines = append(lines, line)
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no skills.")
}

// Report words a skill.
func (s Skill) Report() string {
	lines := []string{fmt.Sprintf("The skill %s in %s is %s (%s). Its scripts may:", text.Quote(s.Name), text.Quote(s.Folder), s.Status, s.Hash[:12])}
	for _, phrase := range s.May {
		lines = append(lines, "• "+phrase)
	}
	if len(s.Wants) > 0 {
		lines = append(lines, "Pinning it would also let them "+strings.Join(s.Wants, "; ")+".")
	}
	for _, alarm := range s.Alarms {
		lines = append(lines, "The audit warns of "+alarm.String()+".")
	}
	return strings.TrimSpace(strings.Join(append(lines, "", s.Card), "\n"))
}

// chatSkills answers the words after "/cikada skills", which are those of the command line.
func (g *Guard) chatSkills(words []string) (string, error) {
	var typed skill.Permissions
	lists := map[string]*[]string{"read": &typed.Read, "write": &typed.Write, "host": &typed.Hosts, "credential": &typed.Credentials}
	var last *[]string
	for _, word := range words[2:] {
		// Phones turn two hyphens into a dash.
		switch flag := strings.TrimLeft(word, "-—–"); {
		case flag != word && lists[flag] != nil:
			last = lists[flag]
			*last = append(*last, "")
		case last == nil || flag != word:
			return chatHelp, nil
		default:
			value := &(*last)[len(*last)-1]
			*value = strings.TrimSpace(*value + " " + strings.Trim(strings.Replace(word, "~/'", "~/", 1), "'"))
		}
	}
	var shown Skill
	var err error
	switch name := words[1]; strings.ToLower(words[0]) {
	case "show":
		shown, err = g.Skill(name)
	case "pin":
		shown, err = g.PinSkill(name)
	case "allow":
		shown, err = g.AllowSkill(name, typed)
	case "revoke":
		shown, err = g.RevokeSkill(name, typed)
	default:
		return chatHelp, nil
	}
	if err != nil {
		return "", err
	}
	return shown.Report(), nil
}
