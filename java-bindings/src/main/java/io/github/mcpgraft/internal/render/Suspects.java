package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import java.util.Collection;

/**
 * The texts of one result that could hold a secret. They are usually few and clean, so they are
 * scanned apart first: for the entities-out workload that saves 10% of a call.
 */
final class Suspects {
  /** Past this share of the result, the copy would cost more than it saves. */
  private static final int SMALL_PART = 4;

  private Buffer members;
  private boolean scanAll;

  /** Notes the string that was just written from {@code start}, with the key that it is under. */
  void add(byte[] key, Buffer out, int start) {
    int length = out.size - start;
    scanAll |= length + (members == null ? 0 : members.size) > out.size / SMALL_PART + 256;
    if (!scanAll) {
      members = members == null ? new Buffer(1024) : members;
      members.append(key);
      System.arraycopy(out.bytes, start, members.reserve(length), members.size, length);
      members.size += length;
    }
  }

  /** Has the whole result scanned. */
  void addAll() {
    scanAll = true;
  }

  /** Puts a marker in place of each secret in the result's JSON. */
  void scrub(Buffer out, Collection<String> revealedNames) {
    if (scanAll || (members != null && Secrets.scrubJson(members, revealedNames))) {
      Secrets.scrubJson(out, revealedNames);
    }
  }
}
