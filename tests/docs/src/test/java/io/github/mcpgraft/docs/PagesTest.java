package io.github.mcpgraft.docs;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Outside;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the README and docs/ true to the checkout. */
class PagesTest {
  private static final Path README = Outside.file("README.md");
  private static final List<String> COMPILED =
      Stream.of("tests", "examples-java8", "java-bindings/src")
          .flatMap(folder -> filesUnder(Outside.file(folder), ".java"))
          .map(source -> unindented(read(source)))
          .collect(toList());

  static Stream<Path> readmes() {
    return Stream.of(README, Outside.file("README.zh-CN.md"));
  }

  static Stream<Path> pages() {
    return Stream.concat(readmes(), filesUnder(Outside.file("docs"), ".md"));
  }

  static Stream<Path> guide() {
    return filesUnder(Outside.file("docs/guide"), ".md");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachJavaBlockIsPartOfACompiledSource(Path page) {
    assertThat(matches("(?ms)^ *```java\\R(.*?)^ *```", read(page)))
        .filteredOn(
            block -> COMPILED.stream().noneMatch(source -> source.contains(unindented(block))))
        .as("blocks of %s that no compiled source holds", page)
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachLinkLeadsToAFileAndItsHeading(Path page) {
    String prose = read(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
    assertThat(matches("\\]\\((?!\\w+:)([^)]+)", prose))
        .filteredOn(link -> !leadsSomewhere(page, link))
        .as("dead links in %s", page)
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("guide")
  void aPageOfTheGuideOpensWithCode(Path page) {
    String[] paragraphs = read(page).split("\\R\\R");
    assertThat(paragraphs[1] + paragraphs[2]).as("the start of %s", page).contains("```");
  }

  @ParameterizedTest
  @MethodSource("readmes")
  void aReadmeLinksToEveryPage(Path readme) {
    assertThat(filesUnder(Outside.file("docs"), ".md"))
        .isNotEmpty()
        .filteredOn(page -> !read(readme).contains("](" + linkTo(page)))
        .as("pages that the table of %s lacks", readme)
        .isEmpty();
  }

  @Test
  void bothReadmesShowTheSameCode() {
    String code = "(?s)```(?:java|xml|json)\\R(.*?)```";
    assertThat(matches(code, read(Outside.file("README.zh-CN.md"))))
        .isNotEmpty()
        .isEqualTo(matches(code, read(README)));
  }

  @Test
  void theReadmeShowsTheDependencyThatTheOutsideProjectUses() {
    String pom = unindented(read(Outside.file("tests/clients/consumer/pom.xml")));
    assertThat(matches("(?s)(<dependency>.*?</dependency>)", read(README)))
        .isNotEmpty()
        .allMatch(dependency -> pom.contains(unindented(dependency)));
  }

  private static boolean leadsSomewhere(Path page, String link) {
    String[] parts = link.split("#");
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  private static List<String> anchors(Path page) {
    return matches("(?m)^#+ (.+)$", read(page)).stream()
        .map(
            heading ->
                heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .collect(toList());
  }

  private static String linkTo(Path page) {
    return README.getParent().relativize(page).toString().replace('\\', '/');
  }

  private static List<String> matches(String regex, String text) {
    List<String> found = new ArrayList<>();
    for (Matcher match = Pattern.compile(regex).matcher(text); match.find(); ) {
      found.add(match.group(1));
    }
    return found;
  }

  private static String unindented(String code) {
    return Stream.of(code.trim().split("\\R")).map(String::trim).collect(joining("\n"));
  }

  private static Stream<Path> filesUnder(Path path, String ending) {
    String name = path.getFileName().toString();
    // The benchmark's peers are not compiled with the suites.
    if (name.matches("target|node_modules|\\.venv|benchmark")) {
      return Stream.empty();
    } else if (!Files.isDirectory(path)) {
      return name.endsWith(ending) ? Stream.of(path) : Stream.empty();
    }
    return Stream.of(path.toFile().list())
        .sorted()
        .flatMap(child -> filesUnder(path.resolve(child), ending));
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
