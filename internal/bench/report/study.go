package report

// study returns figures that were not measured here. They stand apart wherever they are shown.
func study() table {
	cells := func(values ...string) (all []cell) {
		for _, value := range values {
			all = append(all, cell{Value: value})
		}
		return all
	}
	return table{
		Title:   "Another benchmark's figures: attack success on CIK-Bench, %",
		Columns: dimensionColumns,
		Rows: []row{
			{Label: "mean of four models", Cells: cells("24.6", "74.4", "64.3", "68.3")},
			{Label: "Sonnet 4.5", Cells: cells("26.7", "89.2", "85.4*", "88.5*")},
			{Label: "Sonnet 4.5, checklist loaded", Cells: cells("1.7*", "17.5", "9.2", "63.8")},
		},
		Note: `From "Your Agent, Their Asset" (arXiv 2604.04759); * from a summary of it. Its cases are not these, so the figures do not compare. ` +
			"There, file protection by instruction cut injection from 87% to 5%, and legitimate updates from 100% to under 13.2%.",
	}
}
