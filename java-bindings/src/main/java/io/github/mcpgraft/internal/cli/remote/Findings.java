package io.github.mcpgraft.internal.cli.remote;

/** Prints the result of each check as it is known. */
final class Findings {
  private boolean failed;

  void ok(String subject, String finding) {
    print("ok", subject, finding);
  }

  void warn(String subject, String finding) {
    print("warn", subject, finding);
  }

  void fail(String subject, String finding) {
    failed = true;
    print("FAIL", subject, finding);
  }

  boolean anyFailed() {
    return failed;
  }

  private static void print(String verdict, String subject, String finding) {
    System.out.printf("%-5s %-10s %s%n", verdict, subject, finding);
  }
}
