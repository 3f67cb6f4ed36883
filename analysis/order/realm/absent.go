package realm

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Programs that demonstrate a failure say so in the name of what is not there.
var (
	absentFile = regexp.MustCompile(`(?i)(^|/)(no[-_/]?such|non[-_]?exist[ae]nt|(does[-_/]?not|doesnt)[-_/]?exist)[^/]*(/[^.][^/]*)*$`)
	absentName = regexp.MustCompile(`(?i)^_*(un|not_?|never_?)(defined|declared)|^_*(no_?such|non_?exist[ae]nt|does_?not_?exist)`)
)

// isAlone reports whether this is a whole program, in which nothing has run or been loaded that is not visible.
func (r *realm) isAlone() bool {
	return r.Function == nil && !slices.ContainsFunc(r.Gaps, func(gap Gap) bool { return gap.Hides })
}

// isAbsentName reports whether an undeclared name is meant not to exist: it says so, or the program reads one of
// its own variables outside its scope. Only Node's globals are few enough for the second to be no coincidence.
func (r *realm) isAbsentName(name string) bool {
	site := r.m.Site()
	if !site.Valid() || !r.isAlone() || slices.Contains(r.present, name) {
		return false
	}
	isGuarded := site.Op() == ir.Load && site.Has(ir.Quiet) || r.m.InTry()
	// Node has classes that are not listed here.
	isOutOfScope := isGuarded && r.Host == syntax.Node && name >= "a" && declaresLocally(site.Fn.File, name)
	if !absentName.MatchString(name) && !isOutOfScope {
		return false
	}
	r.Assume(name + " is not defined elsewhere.")
	return true
}

func declaresLocally(file *ir.File, name string) bool {
	return slices.ContainsFunc(file.Funcs, func(code *ir.Func) bool {
		return slices.ContainsFunc(code.Slots[:code.Own], func(variable *ir.Var) bool {
			return variable.Name == name && !slices.ContainsFunc(code.Params, func(param ir.Param) bool { return param.Var == variable })
		})
	})
}

// fileOpeners maps the functions that fail on a missing file to the system call that their error names.
var fileOpeners = map[string]string{
	"readFile": "open", "readFileSync": "open", "stat": "stat", "statSync": "stat", "access": "access", "accessSync": "access",
}

// missingFileError gives the error of reading a file whose name says that it does not exist, or nil for any other call.
func (r *realm) missingFileError(api *catalog.API, call interp.Call) *interp.Object {
	path, _ := call.Arg(0).(string)
	syscall := fileOpeners[api.ShortName()]
	hasOptions := interp.KindsOf(call.Arg(1))&interp.KindPlain != 0
	if syscall == "" || !api.ReadsFile() || hasOptions || call.Open || !absentFile.MatchString(path) || r.mayHaveWritten || !r.isAlone() {
		return nil
	}
	r.Assume(fmt.Sprintf("There is no file %q, as its name says.", path))
	exception := r.m.NewError("Error", fmt.Sprintf("ENOENT: no such file or directory, %s '%s'", syscall, path))
	r.m.Define(exception, "errno", interp.NewUnknown(interp.KindNumber))
	r.m.Define(exception, "code", "ENOENT")
	r.m.Define(exception, "syscall", syscall)
	r.m.Define(exception, "path", path)
	if path[0] != '/' {
		// Windows spells a relative path out in full.
		r.m.DefineHidden(exception, "message", interp.NewText(false))
		r.m.Define(exception, "path", interp.NewText(false))
	}
	return exception
}
