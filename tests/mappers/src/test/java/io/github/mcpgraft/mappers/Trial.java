package io.github.mcpgraft.mappers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Compares us with one library over generated classes. The sources stay in target/generated-hosts.
 */
public final class Trial {
  private static final int CLASSES_IN_A_HOST = 20;
  private static final Logger LOG = Logger.getLogger("mcpgraft");

  private Trial() {}

  /** Takes the library, the seed and the number of classes, and prints the report. */
  public static void main(String[] arguments) throws Exception {
    System.out.print(
        run(arguments[0], Long.parseLong(arguments[1]), Integer.parseInt(arguments[2])));
  }

  /** A line for each difference, and then one that sums up. */
  static String run(String library, long seed, int classes) throws Exception {
    LOG.setLevel(Level.OFF);
    Dialect dialect = Dialect.of(library);
    List<File> jars = jars(library);
    dialect.others.forEach(other -> jars.addAll(jars(other)));
    StringBuilder report = new StringBuilder();
    int[] sums = new int[6];
    for (int batch = 0; sums[0] < classes; batch++) {
      Path folder = Paths.get("target", "generated-hosts", library, seed + "-" + batch);
      long own = (seed * 1_000_003 + batch) * 1_000_003 + library.hashCode();
      Generator generator = new Generator(dialect, own, CLASSES_IN_A_HOST);
      try (GeneratedHost host =
          new GeneratedHost(generator, jars, Files.createDirectories(folder))) {
        for (int i = 0; i < CLASSES_IN_A_HOST; i++) {
          Comparison comparison = new Comparison(host);
          comparison.compare(host.generated(i));
          Differences differences = comparison.differences;
          for (String difference : differences.found) {
            report.append(folder.resolve("C" + i + ".java") + ": " + difference + "\n");
          }
          int[] counts = {
            1,
            comparison.unwritable,
            differences.equal,
            differences.withheld,
            comparison.inputs,
            differences.found.size()
          };
          Arrays.setAll(sums, at -> sums[at] + counts[at]);
        }
      }
    }
    String summary =
        ": %s classes (%s that it cannot write), %s equal values, %s named as withheld, %s equal inputs, %s differences%n";
    return report + library + String.format(summary, Arrays.stream(sums).boxed().toArray());
  }

  private static List<File> jars(String folder) {
    return new ArrayList<>(Arrays.asList(new File("target/libraries", folder).listFiles()));
  }
}
