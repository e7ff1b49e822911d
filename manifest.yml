# Paste this at https://api.slack.com/apps: Create New App, From a manifest.
display_information:
  name: tagyose
  description: Suggests tags, finds who took part in an event, and sums up the week's stories.
  background_color: "#1f3a5f"
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: false
  bot_user:
    display_name: tagyose
    always_online: false
  shortcuts:
    - name: Suggest tags
      type: message
      callback_id: suggest_tags
      description: Find the tags and channels that fit this message
  slash_commands:
    - command: /suggest-tags
      description: Find the tags and channels that fit a draft
      usage_hint: your draft
      should_escape: false
    - command: /who-attended
      description: See who took part in an event
      usage_hint: "#tag [when]"
      should_escape: false
    - command: /related-tags
      description: See a tag's synonyms, rivals and relevant tags
      usage_hint: "#tag [#other]"
      should_escape: false
    - command: /tagyose
      description: Help, status, curation and your own data
      usage_hint: help
      should_escape: false
oauth_config:
  scopes:
    bot:
      - channels:history # read the public channels that the bot is in
      - channels:join # join every public channel when an admin asks
      - channels:read # channel names, and whether each is still public
      - chat:write # the digest, and one greeting per channel
      - commands # the slash commands and the shortcut
      - files:write # the digest's chart
      - users:read # names, languages, and who is a guest
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_uninstalled
      - channel_archive
      - channel_created
      - channel_deleted
      - channel_left
      - channel_rename
      - channel_shared
      - channel_unarchive
      - channel_unshared
      - member_joined_channel
      - message.channels
      - tokens_revoked
      - user_change
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
