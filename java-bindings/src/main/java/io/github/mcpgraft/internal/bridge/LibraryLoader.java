package io.github.mcpgraft.internal.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.tukaani.xz.XZInputStream;

/** Finds and loads the native library, or says what was tried and how to mend it. */
final class LibraryLoader {
  /** The library must be of this very version. */
  private static final String VERSION = "0.1.0";

  private static final String LIBRARY = "mcpgraft.native.library";
  private static final String DIRECTORY = "mcpgraft.native.dir";
  private static final String PLATFORM = "mcpgraft.native.platform";

  /**
   * Tells the library which class to bind. As a lock, the literal is shared by all class loaders.
   */
  private static final String CLASS = "mcpgraft.native.class";

  private static volatile boolean loaded;

  private final String platform = System.getProperty(PLATFORM, Platform.ofThisJvm());
  private final String fileName = Platform.fileName(platform);
  private final String installed = System.getProperty(LIBRARY);
  private final URL bundled = Native.class.getResource(platform + "/" + fileName);

  /** Seven libraries fit the release jar only if most are packed. */
  private final URL packed = Native.class.getResource(platform + "/" + fileName + ".xz");

  private final List<String> attempts = new ArrayList<>();

  private LibraryLoader() {}

  static void ensureLoaded() {
    if (loaded) {
      return;
    }
    synchronized (CLASS) {
      if (!loaded) {
        System.setProperty(CLASS, Native.class.getName());
        try {
          new LibraryLoader().load();
        } finally {
          System.clearProperty(CLASS);
        }
        loaded = true;
      }
    }
  }

  private void load() {
    if (installed != null && tryToLoad(Paths.get(installed).toAbsolutePath())) {
      return;
    }
    if (installed != null && !Files.isRegularFile(Paths.get(installed))) {
      throw failure("Point -D" + LIBRARY + " at a file, or leave it out to use the jar's own.");
    }
    if (installed == null && bundled == null && packed == null) {
      throw failure(
          String.format(
              "This jar has no library for that platform. Build the jar on it, or name a library"
                  + " with -D%s. If the platform was misjudged, set -D%s.",
              LIBRARY, PLATFORM));
    }
    // An installed library is copied too if need be: the JVM gives one file to one class loader.
    for (String directory : directories()) {
      try (PrivateCopy copy = new PrivateCopy(Paths.get(directory), fileName);
          InputStream library = openLibrary()) {
        copy.write(library);
        if (tryToLoad(copy.preferSpare())) {
          return;
        }
      } catch (IOException | InvalidPathException e) {
        attempts.add(directory + ": cannot write there (" + e + ")");
      }
    }
    throw failure(
        String.format(
            "Set -D%s to a writable directory that is not mounted noexec, or install %s from the"
                + " jar and name it with -D%s. On Linux the library needs glibc 2.17 or later, or musl.",
            DIRECTORY, fileName, LIBRARY));
  }

  private InputStream openLibrary() throws IOException {
    if (installed != null) {
      return Files.newInputStream(Paths.get(installed));
    }
    URLConnection connection = (bundled != null ? bundled : packed).openConnection();
    // A cached jar is shared with other class loaders, which may close it while we read.
    connection.setUseCaches(false);
    return bundled != null ? connection.getInputStream() : Xz.unpack(connection.getInputStream());
  }

  /** A class of its own, so that nothing of the decoder is loaded for a plain library. */
  private static final class Xz {
    static InputStream unpack(InputStream packed) throws IOException {
      return new XZInputStream(packed);
    }
  }

  private static Set<String> directories() {
    if (System.getProperty(DIRECTORY) != null) {
      return Collections.singleton(System.getProperty(DIRECTORY));
    }
    Set<String> directories = new LinkedHashSet<>();
    for (String property : new String[] {"java.io.tmpdir", "user.home", "user.dir"}) {
      directories.add(System.getProperty(property));
    }
    return directories;
  }

  private boolean tryToLoad(Path file) {
    try {
      System.load(file.toString());
    } catch (UnsatisfiedLinkError e) {
      // The JVM's message names the file twice more.
      String cause = String.valueOf(e.getMessage()).replace(file + ": ", "");
      attempts.add(file + ": cannot load it (" + cause + ")");
      return false;
    } catch (RuntimeException e) {
      if (!e.getClass().getSimpleName().equals("IllegalCallerException")) {
        throw e;
      }
      attempts.add(e.getMessage());
      throw failure(
          "Start Java with --enable-native-access=ALL-UNNAMED (on the module path, name this jar's"
              + " module instead), or put \"Enable-Native-Access: ALL-UNNAMED\" in the manifest of"
              + " the executable jar.");
    }
    // The first crossing also has the library open its file, which must still be there.
    checkVersion();
    LoadedCopies.adopt(file);
    return true;
  }

  private IllegalStateException failure(String fix) {
    List<String> lines = new ArrayList<>(attempts);
    lines.add(0, "mcp-graft cannot load its native library for " + platform + ".");
    return new IllegalStateException(String.join("\n  ", lines) + "\n" + fix);
  }

  /** This request, and the answer's first fourteen bytes, are the same in every version. */
  private static void checkVersion() {
    int start = 14;
    byte[] answer = Native.cross(Request.VERSION.ordinal(), 0, 0, new byte[0], 0, new byte[start]);
    String version = new String(answer, start, answer.length - start, StandardCharsets.UTF_8);
    if (!version.equals(VERSION)) {
      throw new IllegalStateException(
          String.format(
              "The native library is of version %s, but this jar needs %s."
                  + " Install the one from this jar, or leave out -D%s.",
              version, VERSION, LIBRARY));
    }
  }
}
