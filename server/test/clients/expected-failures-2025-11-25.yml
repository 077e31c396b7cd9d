# Checks that call the suite's own fixtures, which the product does not ship. Single checks are listed, not whole
# scenarios, so the schema check of each reply still counts. An entry that starts to pass fails the run.
server:
  # Needs the suite's prompt test_prompt_with_arguments.
  - completion-complete:completion-complete
  # Needs the suite's tool test_elicitation_sep1034_defaults.
  - elicitation-sep1034-defaults:elicitation-sep1034-general
  # Needs the suite's tool test_elicitation_sep1330_enums.
  - elicitation-sep1330-enums:elicitation-sep1330-general
  # Needs the suite's prompt test_prompt_with_embedded_resource.
  - prompts-get-embedded-resource:prompts-get-embedded-resource
  # Needs the suite's prompt test_simple_prompt.
  - prompts-get-simple:prompts-get-simple
  # Needs the suite's prompt test_prompt_with_arguments.
  - prompts-get-with-args:prompts-get-with-args
  # Needs the suite's prompt test_prompt_with_image.
  - prompts-get-with-image:prompts-get-with-image
  # Reads the suite's own test:// resource.
  - resources-read-binary:resources-read-binary
  # Reads the suite's own test:// resource.
  - resources-read-text:resources-read-text
  # Reads the suite's own test:// resource.
  - resources-templates-read:resources-templates-read
  # Needs the suite's tool test_audio_content.
  - tools-call-audio:tools-call-audio
  # Needs the suite's tool test_elicitation.
  - tools-call-elicitation:tools-call-elicitation
  # Needs the suite's tool test_embedded_resource.
  - tools-call-embedded-resource:tools-call-embedded-resource
  # Needs the suite's tool test_error_handling.
  - tools-call-error:tools-call-error
  # Needs the suite's tool test_image_content.
  - tools-call-image:tools-call-image
  # Needs the suite's tool test_multiple_content_types.
  - tools-call-mixed-content:tools-call-mixed-content
  # Needs the suite's tool test_sampling.
  - tools-call-sampling:tools-call-sampling
  # Needs the suite's tool test_simple_text.
  - tools-call-simple-text:tools-call-simple-text
  # Needs the suite's tool test_tool_with_logging.
  - tools-call-with-logging:tools-call-with-logging
  # Needs the suite's tool test_tool_with_progress.
  - tools-call-with-progress:tools-call-with-progress
