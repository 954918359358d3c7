package io.github.mcpgraft.values;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.tools.ToolProvider;

/** Classes that are compiled while a test runs, with the options of its choice. */
final class Compiled {
  private Compiled() {}

  /** Compiles the source of a public class, and loads it in a class loader of its own. */
  static Class<?> load(Path directory, String name, String source, String... options)
      throws IOException, ClassNotFoundException {
    Path file =
        Files.write(directory.resolve(name + ".java"), source.getBytes(StandardCharsets.UTF_8));
    List<String> arguments = new ArrayList<>(Arrays.asList(options));
    arguments.addAll(Arrays.asList("-proc:none", "-encoding", "UTF-8", file.toString()));
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(new String[0]))
        != 0) {
      throw new IllegalStateException(messages.toString());
    }
    return new URLClassLoader(
            new URL[] {directory.toUri().toURL()}, Compiled.class.getClassLoader())
        .loadClass(name);
  }
}
