package io.github.mcpgraft.internal.bridge;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A copy of the library in a new directory that only its owner can enter. Closing removes it. */
final class PrivateCopy implements AutoCloseable {
  private static final String PREFIX = "mcp-graft-native-";

  /** A younger copy may be about to be loaded by another process. */
  private static final long STALE_MILLIS = TimeUnit.MINUTES.toMillis(1);

  private final Path file;

  PrivateCopy(Path parent, String fileName) throws IOException {
    sweep(parent, fileName);
    file = Files.createTempDirectory(parent, PREFIX).resolve(fileName).toAbsolutePath();
  }

  Path write(InputStream library) throws IOException {
    Files.copy(library, file);
    return file;
  }

  /** A loaded library needs its file no more on Unix. Windows keeps it until a later sweep. */
  @Override
  public void close() {
    if (!Boolean.getBoolean("mcpgraft.native.keep")) {
      remove(file);
    }
  }

  /** Removes what killed processes, and all processes on Windows, have left. */
  private static void sweep(Path parent, String fileName) {
    long staleBefore = System.currentTimeMillis() - STALE_MILLIS;
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
      for (Path entry : entries) {
        if (entry.getFileName().toString().startsWith(PREFIX)
            && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
            && entry.toFile().lastModified() < staleBefore) {
          remove(entry.resolve(fileName));
        }
      }
    } catch (IOException | DirectoryIteratorException ignored) {
      // A directory that cannot be listed may still take our copy.
    }
  }

  private static void remove(Path path) {
    File file = path.toFile();
    file.delete();
    file.getParentFile().delete();
  }
}
