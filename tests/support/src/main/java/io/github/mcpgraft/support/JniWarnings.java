package io.github.mcpgraft.support;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Turns what -Xcheck:jni prints into failures. JUnit loads this extension for every test class; the
 * JVM writes past {@code System.out}, so it reads the JVM's own log.
 */
public final class JniWarnings implements AfterAllCallback {
  private static final Pattern WARNING =
      Pattern.compile(
          "(?m)(WARNING in native method|WARNING: JNI|FATAL ERROR in native method"
              + "|Warning: Calling other JNI functions|Warning: SIG\\w+ handler"
              + "|A fatal error has been detected).*(\\R\\tat .*){0,8}");

  /** JDK 8's own native code draws a warning whenever JMX starts. */
  private static final String JDK_8_FAULT =
      "at sun.management.DiagnosticCommandImpl.getDiagnosticCommandInfo(Native Method)";

  /** So does JDK 8's launcher, for each argument. No Java frame exists yet; ours always has one. */
  private static final Pattern JDK_8_LAUNCHER =
      Pattern.compile("WARNING in native method: .* from CallStaticObjectMethod\\n(?!\\tat )");

  private static int alreadyChecked;

  /** Fails if a JVM's output holds a JNI warning or a crash report. */
  public static void assertNone(CharSequence output) {
    Matcher warning = WARNING.matcher(withoutLauncherNoise(output));
    while (warning.find()) {
      if (!warning.group().contains(JDK_8_FAULT)) {
        throw new AssertionError("The JVM reported: " + warning.group());
      }
    }
  }

  static String withoutLauncherNoise(CharSequence output) {
    return JDK_8_LAUNCHER.matcher(output).replaceAll("");
  }

  @Override
  public void afterAll(ExtensionContext context) throws Exception {
    byte[] log = Files.readAllBytes(Paths.get(System.getProperty("jvm.log")));
    int from = alreadyChecked;
    alreadyChecked = log.length;
    assertNone(new String(log, from, log.length - from, StandardCharsets.UTF_8));
  }
}
