package io.github.mcpgraft.platforms;

import static io.github.mcpgraft.platforms.Probes.assertServes;
import static io.github.mcpgraft.platforms.Probes.failureOf;
import static io.github.mcpgraft.platforms.Probes.probe;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class LoaderTest {
  @TempDir Path folder;

  @Test
  void aMissingTempDirectoryIsPassedOver() {
    assertServes(withDirectories(folder.resolve("missing"), folder, folder).start());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void noexecAndReadOnlyDirectoriesArePassedOver() throws IOException {
    assertServes(withBadMounts(withDirectories(noexec(), readOnly(), folder)));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void oneErrorListsEachAttemptAndTheFix() throws IOException {
    Jvm jvm = withDirectories(noexec(), readOnly(), folder.resolve("missing"));
    assertThat(failureOf(withBadMounts(jvm)))
        .containsSubsequence(
            "mcp-graft cannot load its native library for linux-",
            noexec().toString(),
            "cannot load it",
            readOnly() + ": cannot write there",
            "Read-only file system",
            folder.resolve("missing") + ": cannot write there",
            "Set -Dmcpgraft.native.dir to a writable directory that is not mounted noexec");
  }

  @Test
  void onePropertyOverridesTheDirectories() {
    Path missing = folder.resolve("missing");
    assertServes(nowhereToWrite().options("-Dmcpgraft.native.dir=" + folder).start());
    assertThat(failureOf(probe("-Dmcpgraft.native.dir=" + missing).start()))
        .contains(missing + ": cannot write there");
  }

  @Test
  void anInstalledLibraryNeedsNoWritableDirectory() throws IOException {
    String option = "-Dmcpgraft.native.library=" + Probes.install(folder);
    assertServes(nowhereToWrite().options(option).start());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aPackedLibraryIsUnpacked() throws IOException {
    Path packed = folder.resolve(Probes.BRIDGE + "packed/libmcp_graft.so.xz");
    Files.createDirectories(packed.getParent());
    try (OutputStream out =
        new XZOutputStream(Files.newOutputStream(packed), new LZMA2Options(0))) {
      Files.copy(Probes.install(folder), out);
    }
    Jvm jvm = probe("-Dmcpgraft.native.platform=packed");
    assertServes(jvm.classPath(Outside.jar(), Probes.jar("probes"), folder).start());
  }

  @Test
  void aMissingInstalledLibraryIsNotReplacedInSilence() {
    Path missing = folder.resolve("missing.so");
    assertThat(failureOf(probe("-Dmcpgraft.native.library=" + missing).start()))
        .contains(missing + ": cannot load it", "Point -Dmcpgraft.native.library at a file");
  }

  @Test
  void anUnknownPlatformIsRefusedByName() {
    assertThat(failureOf(probe("-Dmcpgraft.native.platform=aix-ppc64").start()))
        .contains("native library for aix-ppc64", "This jar has no library for that platform");
  }

  @Test
  void aLibraryOfAnotherVersionIsRefused() throws IOException {
    String version = McpServer.class.getPackage().getImplementationVersion();
    String older = version.replaceAll("\\d", "0");
    Path olderJar = Files.copy(Outside.jar(), folder.resolve("older.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(olderJar, (ClassLoader) null)) {
      Path loader = jar.getPath(Probes.BRIDGE, "LibraryLoader.class");
      String code = new String(Files.readAllBytes(loader), ISO_8859_1);
      Files.write(loader, code.replace(version, older).getBytes(ISO_8859_1));
    }
    Jvm jvm = probe("-Dmcpgraft.native.library=" + Probes.install(folder));
    assertThat(failureOf(jvm.classPath(olderJar, Probes.jar("probes")).start()))
        .contains("is of version " + version + ", but this jar needs " + older);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A loaded DLL stays until a later sweep")
  void aKilledServerLeavesNoFile() {
    try (Child child = Jvm.main(StdioProbe.class).options("-Djava.io.tmpdir=" + folder).start()) {
      child.send(Rpc.call(1, "greet", "{\"name\":\"Ada\"}"));
      assertThat(Rpc.text(Rpc.parse(child.readLine()))).isEqualTo("Hello, Ada!");
      child.process().destroyForcibly();
      child.awaitExit();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Making a link needs a privilege")
  void onlyOurOwnStaleCopiesAreSwept() throws IOException {
    Path stale = copyIn("mcp-graft-native-1", 0);
    Path fresh = copyIn("mcp-graft-native-2", System.currentTimeMillis() + 3_600_000);
    Path foreign = copyIn("other", 0);
    Files.createSymbolicLink(folder.resolve("mcp-graft-native-3"), foreign.getParent());
    assertServes(probe("-Djava.io.tmpdir=" + folder).start());
    assertThat(stale.getParent()).doesNotExist();
    assertThat(fresh).exists();
    assertThat(foreign).exists();
  }

  private Path copyIn(String name, long modified) throws IOException {
    Path library = Probes.install(Files.createDirectory(folder.resolve(name)));
    Files.setLastModifiedTime(library.getParent(), FileTime.fromMillis(modified));
    return library;
  }

  private Jvm nowhereToWrite() {
    Path missing = folder.resolve("missing");
    return withDirectories(missing, missing, missing);
  }

  private static Jvm withDirectories(Path temp, Path home, Path work) {
    return probe("-Djava.io.tmpdir=" + temp, "-Duser.home=" + home, "-Duser.dir=" + work);
  }

  private Path noexec() throws IOException {
    return Files.createDirectories(folder.resolve("noexec"));
  }

  private Path readOnly() throws IOException {
    return Files.createDirectories(folder.resolve("read-only"));
  }

  /** The mounts are in a namespace of the child's own, and end with it. */
  private Child withBadMounts(Jvm jvm) throws IOException {
    String script =
        "mount -t tmpfs -o noexec none \"$0\" && mount -t tmpfs -o ro none \"$1\" && shift && exec \"$@\"";
    if (!Outside.succeeds(Outside.program("unshare"), "-rm", "true")) {
      return Outside.missing("This user may not make a mount namespace");
    }
    List<String> command = new ArrayList<>();
    command.addAll(Arrays.asList("unshare", "-rm", "sh", "-c", script));
    command.addAll(Arrays.asList(noexec().toString(), readOnly().toString()));
    command.addAll(jvm.command());
    return Child.start(command);
  }
}
