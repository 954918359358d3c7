package com.example.helpdesk;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.persistence.Entity;
import javax.persistence.GeneratedValue;
import javax.persistence.GenerationType;
import javax.persistence.Id;
import javax.persistence.ManyToOne;
import javax.persistence.OneToMany;

/** A request for help. */
@Entity
public class Ticket {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private Integer id;

  private String subject;

  @ManyToOne private Agent assignee;

  @OneToMany(mappedBy = "ticket")
  private Set<Note> notes = new HashSet<>();

  public Integer getId() {
    return id;
  }

  public String getSubject() {
    return subject;
  }

  public Agent getAssignee() {
    return assignee;
  }

  public void setAssignee(Agent assignee) {
    this.assignee = assignee;
  }

  /** A sorted copy, which loads the lazy set. */
  public List<Note> getNotes() {
    List<Note> sorted = new ArrayList<>(notes);
    sorted.sort(Comparator.comparing(Note::getId));
    return sorted;
  }
}
