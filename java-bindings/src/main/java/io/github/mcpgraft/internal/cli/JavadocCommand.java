package io.github.mcpgraft.internal.cli;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.cli.common.Progress;
import io.github.mcpgraft.internal.cli.common.SourceTree;
import io.github.mcpgraft.internal.javadoc.Javadoc;
import io.github.mcpgraft.internal.javadoc.SourceComments;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Gathers comments at build time, since class files hold none. */
@Command(
    name = "javadoc",
    description = "Gathers Javadoc, to describe tools, parameters and properties.")
final class JavadocCommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "SOURCES", description = "Folders of Java sources.")
  private List<Path> sources;

  @Option(
      names = {"-o", "--out"},
      required = true,
      paramLabel = "FOLDER",
      description = "A folder on the class path, such as target/classes.")
  private Path out;

  @Option(
      names = "--encoding",
      defaultValue = "UTF-8",
      paramLabel = "NAME",
      description = "Of the sources; ${DEFAULT-VALUE} unless set.")
  private Charset encoding;

  @Override
  public Integer call() throws IOException {
    List<Path> files = SourceTree.filesUnder(sources);
    Progress progress = new Progress("Reading sources", files.size());
    Map<String, Map<String, String>> classes = new TreeMap<>();
    for (Path file : files) {
      classes.putAll(SourceComments.read(file, encoding));
      progress.step();
    }
    Path folder = Files.createDirectories(out.resolve(Javadoc.FOLDER));
    // A comment that was deleted must not live on from an earlier build.
    try (DirectoryStream<Path> earlier = Files.newDirectoryStream(folder, "*.json")) {
      for (Path file : earlier) {
        Files.delete(file);
      }
    }
    for (Map.Entry<String, Map<String, String>> entry : classes.entrySet()) {
      Files.write(out.resolve(Javadoc.resourceOf(entry.getKey())), Json.write(entry.getValue()));
    }
    System.out.println("Gathered the Javadoc of " + classes.size() + " classes in " + folder);
    return 0;
  }
}
