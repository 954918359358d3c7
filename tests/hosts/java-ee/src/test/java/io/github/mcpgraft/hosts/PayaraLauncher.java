package io.github.mcpgraft.hosts;

import java.io.File;
import java.util.Scanner;

/** Runs Payara Micro, which has no admin port, and deploys what standard input names. */
public final class PayaraLauncher {
  private PayaraLauncher() {}

  /** Takes Payara's own options. */
  public static void main(String[] options) throws Exception {
    Object boot =
        Class.forName("fish.payara.micro.boot.PayaraMicroLauncher")
            .getMethod("create", String[].class)
            .invoke(null, (Object) options);
    Object runtime =
        Class.forName("fish.payara.micro.boot.PayaraMicroBoot")
            .getMethod("getRuntime")
            .invoke(boot);
    Class<?> api = Class.forName("fish.payara.micro.PayaraMicroRuntime");
    System.out.println("Done 0.");
    Scanner lines = new Scanner(System.in, "UTF-8");
    for (int count = 1; lines.hasNextLine(); count++) {
      String[] words = lines.nextLine().split(" ", 2);
      File archive = new File(words[1]);
      if (words[0].equals("deploy")) {
        api.getMethod("deploy", File.class).invoke(runtime, archive);
      } else {
        api.getMethod("undeploy", String.class).invoke(runtime, archive.getName().split("\\.")[0]);
      }
      System.out.println("Done " + count + ".");
    }
    System.exit(0);
  }
}
