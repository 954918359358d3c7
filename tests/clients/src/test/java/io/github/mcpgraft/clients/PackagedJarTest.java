package io.github.mcpgraft.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.github.mcpgraft.support.Outside;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackagedJarTest {
  private static final int JAVA_8 = 52;

  @AutoClose private final JarFile jar = new JarFile(Outside.jar().toFile());
  private final List<String> files =
      jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).collect(toList());

  PackagedJarTest() throws IOException {}

  @Test
  void everyClassIsUnderOurPackageAndLoadsOnJava8() throws IOException {
    List<String> classes = files.stream().filter(name -> name.endsWith(".class")).collect(toList());
    assertThat(classes).isNotEmpty().allMatch(name -> name.startsWith("io/github/mcpgraft/"));
    for (String name : classes) {
      try (DataInputStream header = new DataInputStream(jar.getInputStream(jar.getEntry(name)))) {
        header.readFully(new byte[6]);
        assertThat(header.readUnsignedShort()).as(name).isLessThanOrEqualTo(JAVA_8);
      }
    }
  }

  @Test
  void noResourceCanBeMistakenForAnotherLibrarys() {
    assertThat(files)
        .allMatch(name -> name.matches("(io/github/mcpgraft|META-INF)/.*"))
        .noneMatch(name -> name.matches("META-INF/(versions/|maven/|services/(com|org)\\.).*"));
  }

  @Test
  void theNoticeNamesEveryShadedLibrary() {
    String notice = contentOf(Outside.file("NOTICE").toFile(), UTF_8).toLowerCase(Locale.ROOT);
    assertThat(
            files.stream()
                .filter(name -> name.contains("/shaded/"))
                .map(name -> name.split("/")[5])
                .distinct())
        .isNotEmpty()
        .allMatch(notice::contains);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LICENSE", "NOTICE", "THIRD-PARTY-NOTICES"})
  void theNoticesAreInside(String name) throws IOException {
    assertThat(files).contains("META-INF/" + name);
    assertThat(jar.getInputStream(jar.getEntry("META-INF/" + name)))
        .hasBinaryContent(Files.readAllBytes(Outside.file(name)));
  }
}
