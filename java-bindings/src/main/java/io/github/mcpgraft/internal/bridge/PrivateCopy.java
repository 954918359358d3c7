package io.github.mcpgraft.internal.bridge;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A copy of the library in a new directory that only its owner can enter. Closing removes it. */
final class PrivateCopy implements AutoCloseable {
  static final String PREFIX = "mcp-graft-native-";

  /** A younger copy may be about to be loaded by another process. */
  private static final long STALE_MILLIS = TimeUnit.MINUTES.toMillis(1);

  private final Path file;

  PrivateCopy(Path parent, String fileName) throws IOException {
    file = Files.createTempDirectory(parent, PREFIX).resolve(fileName).toAbsolutePath();
    sweep(parent);
  }

  void write(InputStream library) throws IOException {
    Files.copy(library, file);
  }

  /** Puts a link to a copy that is loaded already in this one's place, if there is a spare one. */
  Path preferSpare() throws IOException {
    Path spare = LoadedCopies.spareLike(file);
    if (spare != null) {
      Files.delete(file);
      Files.createSymbolicLink(file, spare);
    }
    return file;
  }

  /** A loaded library needs its file no more on Unix. Windows keeps it until a later sweep. */
  @Override
  public void close() {
    remove(file);
  }

  /** Removes what killed processes, and all processes on Windows, have left. */
  private void sweep(Path parent) {
    long staleBefore = System.currentTimeMillis() - STALE_MILLIS;
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
      for (Path entry : entries) {
        if (entry.getFileName().toString().startsWith(PREFIX)
            && entry.toFile().lastModified() < staleBefore
            && isOwnDirectory(entry)) {
          remove(entry.resolve(file.getFileName()));
        }
      }
    } catch (IOException | DirectoryIteratorException ignored) {
      // A directory that cannot be listed may still take our copy.
    }
  }

  /** Another user could swap their directory for a link to a file that we must not delete. */
  private boolean isOwnDirectory(Path entry) {
    try {
      return Files.isDirectory(entry, NOFOLLOW_LINKS)
          && Files.getOwner(entry, NOFOLLOW_LINKS).equals(Files.getOwner(file.getParent()));
    } catch (IOException goneOrHidden) {
      return false;
    }
  }

  private static void remove(Path path) {
    File file = path.toFile();
    file.delete();
    file.getParentFile().delete();
  }
}
