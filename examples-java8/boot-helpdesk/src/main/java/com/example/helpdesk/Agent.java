package com.example.helpdesk;

import javax.persistence.Entity;
import javax.persistence.Id;

/** A user of the helpdesk. */
@Entity
public class Agent {
  @Id private String name;

  private String passwordHash;

  private String role;

  public String getName() {
    return name;
  }

  public String getPasswordHash() {
    return passwordHash;
  }

  public String getRole() {
    return role;
  }
}
