package protocol

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// Versions maps modules to the versions that this program was built with.
func Versions(modules ...string) map[string]string {
	versions := map[string]string{}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if slices.Contains(modules, dependency.Path) {
				versions[dependency.Path] = dependency.Version
			}
		}
	}
	if len(versions) != len(modules) {
		log.Fatalf("this program was not built with all of %v", modules)
	}
	return versions
}

// ModuleFiles reads files that a module ships but does not embed, from Go's module cache.
func ModuleFiles(module string, paths ...string) []string {
	release := module + "@" + Versions(module)[module]
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", release).Output()
	if err != nil {
		log.Fatalf("finding %s: %v", release, err)
	}
	var texts []string
	for _, path := range paths {
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), path))
		if err != nil {
			log.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}
