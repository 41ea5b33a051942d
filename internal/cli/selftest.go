package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/selftest"
)

func (a *app) selfTest() *cobra.Command {
	var inside bool
	command := &cobra.Command{
		Use:     "self-test",
		Short:   "Prove the sandbox on this machine, with canaries in a throw-away home",
		Example: "  cikada self-test",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			if inside {
				return selftest.Inside()
			}
			setting, _, err := a.locate()
			if err != nil {
				return err
			}
			proof, err := selftest.Run(setting.Binary)
			if err != nil {
				return err
			}
			if err := a.print(proof, proof.Report()); err != nil || proof.Failure() == nil {
				return err
			}
			return exitStatus(statusFound)
		},
	}
	command.Flags().BoolVar(&inside, "inside", false, "be the confined half of the test")
	command.Flags().Lookup("inside").Hidden = true
	return command
}
