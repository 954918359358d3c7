package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A user's source tree, in a temporary folder. */
final class Sources {
  final Path root;
  final Path classes;

  Sources(Path folder) throws IOException {
    root = Files.createDirectories(folder.resolve("src"));
    classes = Files.createDirectories(folder.resolve("classes"));
  }

  Sources add(String path, String... lines) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.write(root.resolve(path), Arrays.asList(lines), UTF_8);
    return this;
  }

  String read(String path) throws IOException {
    return new String(Files.readAllBytes(root.resolve(path)), UTF_8);
  }

  String classPath() {
    return classes + File.pathSeparator + System.getProperty("java.class.path");
  }

  /** Compiles for Java 8, with Maven's defaults. */
  Sources compile() throws IOException {
    List<String> arguments = new ArrayList<>(Arrays.asList("-source", "8", "-target", "8"));
    arguments.addAll(
        Arrays.asList("-g", "-encoding", "UTF-8", "-cp", classPath(), "-d", classes.toString()));
    try (Stream<Path> files = Files.walk(root)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(new String[0]));
    assertThat(status).as(errors.toString()).isZero();
    return this;
  }
}
