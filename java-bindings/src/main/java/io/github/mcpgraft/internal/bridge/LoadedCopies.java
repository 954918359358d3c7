package io.github.mcpgraft.internal.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;

/**
 * The copies of the library that this process has loaded. None can be unloaded, so a redeployed
 * application takes over one that is no longer in use. On Linux each keeps its deleted file open,
 * and loading that file again under another name maps nothing new.
 */
public final class LoadedCopies {
  private static final Path DESCRIPTORS = Paths.get("/proc/self/fd");

  /** Followed by a file's identity, it counts that copy's open servers for all class loaders. */
  private static final String IN_USE = "mcpgraft.native.servers.";

  private static volatile String ownUse;

  private LoadedCopies() {}

  /** Notes that a server has opened (1) or closed (-1). Applications in use share no library. */
  public static void countServer(int change) {
    String property = ownUse;
    if (property == null) {
      return;
    }
    synchronized (IN_USE) {
      int servers = Integer.getInteger(property, 0) + change;
      if (servers > 0) {
        System.setProperty(property, Integer.toString(servers));
      } else {
        System.clearProperty(property);
      }
    }
  }

  /** Notes which file this class loader has loaded. */
  static void adopt(Path file) {
    try {
      ownUse = useOf(file);
    } catch (IOException | UnsupportedOperationException noInodes) {
      // Then no copy is ever taken over.
    }
  }

  /** An open descriptor of an unused copy with the same bytes as this file, or null. */
  static Path spareLike(Path file) {
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(DESCRIPTORS)) {
      for (Path descriptor : descriptors) {
        if (isSpareLike(descriptor, file)) {
          return descriptor;
        }
      }
    } catch (IOException | DirectoryIteratorException notLinux) {
      // Each class loader then gets a copy of its own.
    }
    return null;
  }

  private static boolean isSpareLike(Path descriptor, Path file) {
    try {
      String target = Files.readSymbolicLink(descriptor).toString();
      return target.contains("/" + PrivateCopy.PREFIX)
          && target.endsWith("/" + file.getFileName() + " (deleted)")
          && System.getProperty(useOf(descriptor)) == null
          && haveSameBytes(descriptor, file);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  private static String useOf(Path file) throws IOException {
    return IN_USE + Files.getAttribute(file, "unix:ino");
  }

  private static boolean haveSameBytes(Path one, Path other) throws IOException {
    if (Files.size(one) != Files.size(other)) {
      return false;
    }
    byte[] left = new byte[8192];
    byte[] right = new byte[8192];
    try (InputStream first = Files.newInputStream(one);
        InputStream second = Files.newInputStream(other)) {
      for (int count = 0; count >= 0; ) {
        count = first.read(left);
        if (count != second.read(right) || !Arrays.equals(left, right)) {
          return false;
        }
      }
      return true;
    }
  }
}
