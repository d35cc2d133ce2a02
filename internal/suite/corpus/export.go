package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/conform/conform/features"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/schemas"
	"github.com/conform/conform/vectors"
)

// exportedAttributes also tells an earlier export from any other folder, so it must never change.
const exportedAttributes = "# Exported by conform. These files are exact bytes: never convert their line ends.\n* -text\n"

// Export writes the embedded suite into dir. Over an earlier export it replaces
// the files that it writes; any other folder must be empty, so that nothing of
// the user's is lost.
func Export(dir string) error {
	if dir == "" {
		return errors.New("the folder's name is empty")
	}
	entries, _ := os.ReadDir(dir)
	if marker, _ := os.ReadFile(filepath.Join(dir, ".gitattributes")); string(marker) != exportedAttributes && len(entries) > 0 {
		return fmt.Errorf("%s is neither empty nor an earlier export; choose a new folder", dir)
	}
	contents := map[string][]byte{".gitattributes": []byte(exportedAttributes)}
	for folder, fsys := range map[string]fs.FS{"vectors": vectors.FS, "features": features.FS, "schemas": schemas.FS} {
		entries, _ := fs.ReadDir(fsys, ".")
		for _, entry := range entries {
			contents[path.Join(folder, entry.Name())], _ = fs.ReadFile(fsys, entry.Name())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := files.WriteBytes(file, contents[name]); err != nil {
			return err
		}
	}
	return nil
}
