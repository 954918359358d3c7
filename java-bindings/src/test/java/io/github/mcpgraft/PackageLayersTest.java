package io.github.mcpgraft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An internal package uses only those below it, so no two can form a cycle. */
class PackageLayersTest {
  static final Path SOURCES = Paths.get("src/main/java");

  /** From the bottom up. The empty name is {@code internal} itself. */
  private static final List<String> LAYERS =
      Arrays.asList(
          "",
          ".bridge",
          ".javadoc",
          ".model",
          ".mapper",
          ".call",
          ".spec",
          ".render",
          ".bind",
          ".runtime",
          ".observe",
          ".host",
          ".host.identity",
          ".host.web",
          ".host.endpoint",
          ".assemble",
          ".toolfile",
          ".deploy",
          ".servlet",
          ".agent",
          ".cli.common",
          ".cli.remote",
          ".cli.scan",
          ".cli");

  private static final Pattern INTERNAL =
      Pattern.compile("io\\.github\\.mcpgraft\\.internal((?:\\.[a-z]+)*)(?:;|\\.[A-Z])");
  private static final Pattern BUILDER =
      Pattern.compile("import io\\.github\\.mcpgraft\\.(McpServer|Catalogue|\\w+Builder)\\b");

  @Test
  void anInternalPackageUsesOnlyThoseBelowIt() throws IOException {
    List<String> faults = new ArrayList<>();
    List<Path> files = sources(SOURCES.resolve("io/github/mcpgraft/internal"));
    for (Path file : files) {
      faults.addAll(
          faultsIn(file.getFileName().toString(), new String(Files.readAllBytes(file), UTF_8)));
    }
    assertThat(files).hasSizeGreaterThan(100);
    assertThat(faults).isEmpty();
  }

  @Test
  void aUseOfAHigherPackageOrOfABuilderIsFound() {
    String source =
        "package io.github.mcpgraft.internal.model;\n"
            + "import io.github.mcpgraft.ToolBuilder;\n"
            + "import io.github.mcpgraft.internal.Json;\n"
            + "import io.github.mcpgraft.internal.bind.Binding;\n";
    assertThat(faultsIn("A.java", source))
        .containsExactly("A.java in internal.model uses internal.bind", "A.java uses a builder");
  }

  private static List<String> faultsIn(String file, String source) {
    List<String> faults = new ArrayList<>();
    Matcher named = INTERNAL.matcher(source.substring(source.indexOf("package io.")));
    assertThat(named.find()).isTrue();
    String own = named.group(1);
    assertThat(LAYERS).as("the layer of %s", file).contains(own);
    while (named.find()) {
      if (LAYERS.indexOf(named.group(1)) > LAYERS.indexOf(own)) {
        faults.add(file + " in internal" + own + " uses internal" + named.group(1));
      }
    }
    // The entry points hand a builder to the application, and ApiAccess shows them its spec.
    boolean isEntryPoint =
        LAYERS.indexOf(own) >= LAYERS.indexOf(".toolfile") || file.equals("ApiAccess.java");
    if (!isEntryPoint && BUILDER.matcher(source).find()) {
      faults.add(file + " uses a builder");
    }
    return faults;
  }

  static List<Path> sources(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .filter(file -> file.getFileName().toString().matches("\\w+\\.java"))
          .collect(Collectors.toList());
    }
  }
}
