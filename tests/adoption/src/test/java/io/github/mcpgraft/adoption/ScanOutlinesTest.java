package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans a folder of classes that lacks its libraries, and was built for a newer JDK. */
class ScanOutlinesTest {
  private static Command scan;

  @BeforeAll
  static void scanWithoutLibraries(@TempDir Path folder) throws IOException {
    String loud = "static { System.err.println(\"is initialised\"); }";
    Sources sources =
        new Sources(folder)
            .add(
                "lib/Base.java",
                "package lib; public class Base<M, T> { public interface Part {} }")
            .add("lib/Page.java", "package lib; public class Page<T> {}")
            .add("lib/Aware.java", "package lib; public interface Aware<T> {}")
            .add("app/Level.java", "package app; public enum Level { HIGH; " + loud + " }")
            .add(
                "app/CheckRole.java",
                "package app; import java.lang.annotation.*;",
                "@Retention(RetentionPolicy.RUNTIME) public @interface CheckRole { Level value(); }")
            .add(
                "app/Member.java",
                "package app; import com.fasterxml.jackson.annotation.*;",
                "@JsonIgnoreProperties(\"tenant_id\")",
                "public class Member extends lib.Base<String, Member> implements lib.Aware<Level> {",
                loud,
                "  public String name, password, tenantId;",
                "  public Level level;",
                "  public lib.Base.Part part;",
                "  @JsonIgnore private String mNote;",
                "  public String getNote() { return mNote; }",
                "  public void setNote(String note) { mNote = note; }",
                "}")
            .add(
                "app/MemberService.java",
                "package app;",
                "public class MemberService extends lib.Base<Member, Long> {",
                loud,
                "  public lib.Page<Member> search(Member like) { String.valueOf(like); return null; }",
                "  public lib.Base.Part getPart() { return null; }",
                "  public java.util.BitSet getFlags(long id) { return null; }",
                "}")
            .add(
                "app/Members.java",
                "package app; import org.springframework.web.bind.annotation.*;",
                "@org.springframework.stereotype.Controller public class Members {",
                "  MemberService members;",
                "  @CheckRole(Level.HIGH) @GetMapping(\"/members\")",
                "  public Object search(Member like) { return members.search(like); }",
                "}")
            .compile();
    Path service = sources.classes.resolve("app/MemberService.class");
    byte[] future =
        new String(Files.readAllBytes(service), ISO_8859_1)
            .replace("util/BitSet", "util/NewSet")
            .getBytes(ISO_8859_1);
    future[7] = 69;
    Files.write(service, future);
    scan = Command.run("scan", sources.classes.resolve("app"));
  }

  @Test
  void nothingRunsAndNothingIsSkipped() {
    assertThat(scan.err).contains("3 other methods").doesNotContain("is initialised", "Skipped");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "method: search",
        "SECRETS: reaches Member.password.",
        "SKIPS @CheckRole(HIGH), at /members",
        "inputs: [name, level]",
        "Part holds cannot be seen from here",
        "NewSet holds cannot be seen from here"
      })
  void theDraftHasWhatTheClassFilesTell(String finding) {
    assertThat(scan.out).contains(finding);
  }
}
