package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const copyDependencies = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"

const project = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.usher</groupId><artifactId>server</artifactId><version>1</version>
  <dependencies>%s</dependencies>
</project>
`

const dependency = "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"

// resolve returns a folder that holds the source's Maven artifacts and every library that they need to run.
func (s source) resolve(ctx context.Context) (string, error) {
	var dependencies []byte
	for _, artifact := range s.maven {
		coordinates := strings.Split(artifact, ":")
		dependencies = fmt.Appendf(dependencies, dependency, coordinates[0], coordinates[1], coordinates[2])
	}
	pom := fmt.Appendf(nil, project, dependencies)
	return cached(ctx, s.name+"-maven", pom, func(dir string) error {
		cmd, err := mavenCommand(ctx)
		if err != nil {
			return err
		}
		work := filepath.Join(dir, "work")
		if err := os.MkdirAll(work, 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(work, "pom.xml"), pom, 0o600); err != nil {
			return err
		}
		cmd.Args = append(cmd.Args, "--batch-mode", "--strict-checksums", "-Dmaven.repo.local="+filepath.Join(work, "repository"),
			copyDependencies, "-DincludeScope=runtime", "-DoutputDirectory="+dir)
		cmd.Dir = work
		if err := runWithProgress("getting "+s.maven[0]+" from Maven Central", cmd); err != nil {
			return err
		}
		return os.RemoveAll(work)
	})
}

// mavenCommand prefers the machine's own Maven, because that one knows the machine's mirrors and certificate authorities.
func mavenCommand(ctx context.Context) (*exec.Cmd, error) {
	if installed, err := exec.LookPath(Maven); err == nil {
		return exec.CommandContext(ctx, installed), nil
	}
	maven, err := Path(ctx, Maven)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, maven)
	cmd.Env = append(os.Environ(), "JAVA_HOME="+filepath.Join(filepath.Dir(maven), "..", "lib", "jvm"))
	return cmd, nil
}
