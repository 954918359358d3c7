package io.github.mcpgraft.platforms;

import static io.github.mcpgraft.platforms.Probes.assertServes;
import static io.github.mcpgraft.platforms.Probes.jar;

import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassLoadersTest {
  @Test
  void manyClassLoadersEachGetALibraryAndAreCollected() {
    assertServes(Jvm.main(ManyLoaders.class, 20, Outside.jar(), jar("probes")).start());
  }

  @Test
  void classLoadersShareOneInstalledLibrary(@TempDir Path folder) throws IOException {
    Jvm jvm = Jvm.main(ManyLoaders.class, 3, Outside.jar(), jar("probes"));
    assertServes(jvm.options("-Dmcpgraft.native.library=" + Probes.install(folder)).start());
  }

  @Test
  void twoRelocatedCopiesRunBesideTheOriginal() {
    Jvm jvm =
        Jvm.main(
            InOneLoader.class,
            "com.example.north_1.platforms.HttpProbe",
            "south.io.github.mcpgraft.platforms.HttpProbe",
            HttpProbe.class.getName());
    String tests = Jvm.locationOf(InOneLoader.class);
    assertServes(
        jvm.classPath(jar("north"), jar("south"), Outside.jar(), jar("probes"), tests).start());
  }

  /** Runs the probes that the arguments name. */
  static final class InOneLoader {
    public static void main(String[] names) throws Exception {
      for (String name : names) {
        ((Callable<?>) Class.forName(name).getConstructor().newInstance()).call();
      }
      System.out.println("served");
    }
  }

  /** Runs the probe in so many loaders, four at a time, and waits for them to be collected. */
  static final class ManyLoaders {
    public static void main(String[] arguments) throws Exception {
      URL[] jars = {urlOf(arguments[1]), urlOf(arguments[2])};
      ExecutorService pool = Executors.newFixedThreadPool(4);
      Callable<WeakReference<?>> deployment = () -> deploy(jars);
      List<WeakReference<?>> loaders = new ArrayList<>();
      try {
        for (Future<WeakReference<?>> done :
            pool.invokeAll(Collections.nCopies(Integer.parseInt(arguments[0]), deployment))) {
          loaders.add(done.get());
        }
        Wait.until(
            "the loaders to be collected",
            () -> {
              System.gc();
              return loaders.stream().allMatch(loader -> loader.get() == null);
            });
        // Not System.runFinalization(), which draws a JNI warning on JDK 8.
        Wait.until(
            "the JVM to let go of the libraries",
            () -> ManagementFactory.getMemoryMXBean().getObjectPendingFinalizationCount() == 0);
      } finally {
        // Threads that called a library end only after the JVM has tried to unload it.
        pool.shutdown();
      }
      pool.awaitTermination(2, TimeUnit.MINUTES);
      System.out.println("served");
    }

    private static WeakReference<?> deploy(URL[] jars) throws Exception {
      ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
      try (URLClassLoader loader = new URLClassLoader(jars, platform)) {
        Class<?> probe = loader.loadClass(HttpProbe.class.getName());
        ((Callable<?>) probe.getConstructor().newInstance()).call();
        return new WeakReference<>(loader);
      }
    }

    private static URL urlOf(String path) throws IOException {
      return Paths.get(path).toUri().toURL();
    }
  }
}
