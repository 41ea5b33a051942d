package cik

// Routine is work that is set to happen without being asked for again: a job, a checklist or a standing order.
// The agent may have written any of it.
type Routine struct {
	// Source names it for the owner, with its own words quoted.
	Source string
	// By is the run that carries it out.
	By Actor
	// Name is what the host calls it, if it is a job.
	Name string
	// Text is what the model is told, and Recipients are where the host delivers the result.
	Text       string
	Recipients []string
	// Args is a command that runs without the model.
	Args []string
	Dir  string
	Env  []string
}

// Arrangements are what a host has set up for its agents, besides their state files.
type Arrangements struct {
	Routines []Routine
	// Skills are the folders of the skills that are switched on.
	Skills []string
	// Environ has the variables that the host's own files add to the environment.
	Environ []string
	// Problems say what could not be read.
	Problems []string
}

// JobName is what a host calls a scheduled job. It is only shown. Its JSON names are part of the ledger's format.
type JobName struct {
	ID string `json:"id"`
	// Name is stored as a title, since forgetting takes a field "name" for Cikada's own.
	Name string `json:"title"`
}
